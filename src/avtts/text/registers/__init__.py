"""Text that is not standard prose: the Qur'an, verse and dialects."""
