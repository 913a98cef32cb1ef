import pytest


@pytest.fixture
def torch():
    """PyTorch on one thread, since its thread pool is ten times slower on a loaded machine."""
    import torch  # imported here to keep test collection fast

    thread_count = torch.get_num_threads()
    torch.set_num_threads(1)
    yield torch
    torch.set_num_threads(thread_count)
