"""The exceptions and warnings of avtts.

Each has a one-line English message that names the cause and the fix, a stable `code`, and the
`params` that fill the message. Programs and message catalogs use the code, never the wording.
"""

import json
from typing import Self


class CodedError(Exception):
    """An exception whose message is identified by a code and filled from parameters.

    Args:
        template: The English message, with a `str.format` field for each parameter.
        code: A stable snake_case identifier of the message. The default is that of the class.
        singular: The template to use instead if the parameter `count` is 1.
        params: The values of the fields. They must be picklable. A value that is itself a
            `CodedError` is translated along with the message.
    """

    code = "error"

    def __init__(
        self,
        template: str = "",
        /,
        *,
        code: str | None = None,
        singular: str | None = None,
        **params: object,
    ) -> None:
        if singular is not None and params["count"] == 1:
            template = singular
        super().__init__(template.format_map(params) if params else template)
        self.code = code or type(self).code
        self.params = params

    def to_json(self) -> str:
        """Return one line of JSON for another process. A parameter of another type becomes text."""
        return json.dumps([str(self), self.code, self.params], default=str)

    @classmethod
    def from_json(cls, line: str) -> Self:
        """Return the error that `to_json` serialized as `line`, or raise `ValueError`."""
        message, code, params = json.loads(line)
        error = cls(message, code=code)
        error.params = params
        return error

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle without calling `__init__`, whose signature a subclass may change."""
        return type(self)._restore, self.args, self.__dict__

    @classmethod
    def _restore(cls, *args: object) -> Self:
        return cls.__new__(cls, *args)


class AvttsError(CodedError):
    """The base class of every error that a user can fix."""


class InputError(AvttsError, ValueError):
    """A text, option or file cannot be used as given."""


class NothingToSayError(InputError):
    """A text is empty, or has only symbols that have no pronunciation."""


class RequestError(InputError):
    """A request is rejected. Its message has no local details, so a server may send it."""


class UnavailableError(AvttsError):
    """This machine lacks a resource, such as a voice, OpenGL or an audio device."""


class OutputError(AvttsError):
    """A file could not be written."""


class AvttsWarning(CodedError, UserWarning):  # noqa: N818
    """The operation continues, but its result differs from what was requested."""


def create_read_error(path: object, error: OSError) -> InputError:
    """Return the error to raise when reading the user's file at `path` fails with `error`."""
    return InputError(
        "cannot read {path}: {reason}; check the path",
        code="unreadable_file",
        path=path,
        reason=error.strerror,
    )


def create_line_error(line: int, cause: object) -> InputError:
    """Return the error `cause` at `line` of a text, from 1."""
    return InputError("line {line}: {cause}", code="error_at_line", line=line, cause=cause)
