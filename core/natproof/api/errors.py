"""Errors whose message is meant for the user: it says where the fault is and how to mend it."""

import shlex
import sys

from natproof.api.credentials import masked


class NatproofError(Exception):
    """The base of every expected failure. The command line prints it without a traceback."""

    def __str__(self) -> str:
        return masked(super().__str__())


class InputError(NatproofError, ValueError):
    """A claim, its evidence, a file or a setting cannot be used."""


class PluginError(NatproofError):
    """A plugin is unknown, did not load, raised, or returned nonsense. The message names it."""


class RefusedInput(InputError, PluginError):
    """A prover raised `InputError`. The message names the prover, but it is the input that must change."""


class UnavailableError(PluginError):
    """A service that a plugin needs stays down. A run stops there, so that resuming tries the row again."""


def missing_extra(need: str, extra: str) -> InputError:
    """Names this interpreter, since the `pip` on the path is often another environment's."""
    return InputError(f"{need}: {shlex.quote(sys.executable)} -m pip install 'natproof[{extra}]'")


def blame(plugin: str, error: BaseException) -> PluginError:
    """An error that names the plugin which raised `error`, unless a plugin is named already."""
    if isinstance(error, UnavailableError):
        return UnavailableError(str(error))
    if isinstance(error, PluginError):
        return PluginError(str(error))
    if isinstance(error, NatproofError):
        return PluginError(f"{plugin}: {error}")
    return PluginError(f"{plugin} raised {type(error).__name__}: {error}")
