"""`fdtd.run`: one simulation, from a file or a dict."""

import re
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fdtd.config import to_yaml, write_config
from fdtd.inputs import InputFolder
from fdtd.program import FdtdError, FdtdWarning, Output, PathLike, call
from fdtd.results import Results


def run(config: PathLike | Mapping[str, Any], out: PathLike | None = None, **flags: Any) -> Results:
    """Runs a simulation, shows its progress, and opens its results.

    `config` is the path of a config file, or a dict with the same keys. In a dict, a NumPy array may stand in place
    of a `file`: an initial field, a permittivity map, or a waveform's rows of time and value.

    `flags` are those of `fdtd run`, such as `backend="cuda"`, `threads=4`, `overwrite=True`, `quiet=True` or
    `set={"time.steps": 100}`.

    Raises ConfigError for bad input and FdtdError if the run fails, each with the program's message. With `quiet`,
    the program's warnings are issued as FdtdWarning.
    """
    inputs = InputFolder(out)
    show = not flags.pop("quiet", False)
    try:
        summary, messages = _call_run(config, _flag_arguments({"out": out, **flags}, inputs), inputs, show)
    except BaseException:
        inputs.drop_added()
        raise
    inputs.drop_unused()
    if show:
        print(summary, end="")
    else:
        for message in messages:
            warnings.warn(message, FdtdWarning, stacklevel=2)
    return Results(out if out is not None else _folder_named_in(summary))


def _call_run(config: PathLike | Mapping[str, Any], arguments: list[str], inputs: InputFolder, show: bool) -> Output:
    if not isinstance(config, Mapping):
        return call(["run", *arguments, "--", config], show=show)
    with tempfile.TemporaryDirectory(prefix="fdtd-") as folder:
        file = Path(folder, "config.yaml")
        write_config(config, file, inputs)
        return call(["run", *arguments, "--", file], show=show, temporary_config=file)


def _flag_arguments(flags: Mapping[str, Any], inputs: InputFolder) -> list[str]:
    arguments = []
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            arguments.append(flag)
        elif isinstance(value, Mapping):
            arguments += [f"{flag}={key}={to_yaml(item, inputs)}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            arguments += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            arguments.append(f"{flag}={value}")
    return arguments


def _folder_named_in(summary: str) -> str:
    folders = re.findall(r"^results:? +(.+)$", summary, re.MULTILINE | re.IGNORECASE)
    if not folders:
        raise FdtdError("the program did not say where its results are; name the folder with out=")
    return str(folders[-1])
