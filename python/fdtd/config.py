"""Writes a config given as a dict to the files that the program reads. The program alone judges it."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import yaml
from numpy.typing import NDArray

from fdtd.program import ConfigError

# The config is written to a temporary folder, so paths under these keys are made absolute.
PATH_KEYS = ("file", "subtract")


def to_yaml(value: Any, array_folder: Path) -> str:
    """One line of YAML for a value. Each array that stands for a file is saved in `array_folder`."""
    plain = _plain(value, array_folder)
    text: str = yaml.safe_dump([plain], default_flow_style=True, allow_unicode=True, sort_keys=False, width=sys.maxsize)
    return text.strip()[1:-1]


def write_config(config: Mapping[str, Any], file: Path, array_folder: Path) -> None:
    """Writes a config with one key a line, so that the program's messages point at a short line."""
    text = yaml.safe_dump(_plain(config, array_folder), default_flow_style=None, allow_unicode=True, sort_keys=False)
    file.write_text(text, encoding="utf-8")


def _plain(value: Any, array_folder: Path) -> Any:
    """A copy made of the types that YAML has."""
    if isinstance(value, Mapping) and not hasattr(value, "__array__"):
        return {str(key): _plain(item, array_folder) for key, item in _with_files(value, array_folder).items()}
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(item, array_folder) for item in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise ConfigError(f"{value!r}: a config cannot hold a {type(value).__name__}; use a number, text, list or dict")


def _with_files(section: Mapping[str, Any], array_folder: Path) -> dict[str, Any]:
    result = dict(section)
    for key in PATH_KEYS:
        if isinstance(result.get(key), str):
            result[key] = Path(result[key])
    file = result.get("file")
    if hasattr(file, "__array__") or isinstance(file, list | tuple):
        is_waveform = str(result.get("type")).lower() == "samples"
        result |= (_save_table if is_waveform else _save_dataset)(_real_array(file), array_folder)
    return result


def _real_array(values: Any) -> NDArray[np.float64]:
    if np.iscomplexobj(values):
        raise ConfigError("file: the array is complex, but fields, permittivities and waveforms are real")
    return np.ascontiguousarray(values, dtype=np.float64)


def _path_for(array: NDArray[np.float64], folder: Path, suffix: str) -> Path:
    """Named by its content, so that a new run never replaces an input of an earlier one."""
    digest = hashlib.sha256(repr(array.shape).encode())
    digest.update(array.data)
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest.hexdigest()[:16]}{suffix}"


def _save_dataset(array: NDArray[np.float64], folder: Path) -> dict[str, Any]:
    path = _path_for(array, folder, ".h5")
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    with h5py.File(draft, "w") as file:
        file.create_dataset("values", data=array, track_times=False)
    return {"file": draft.replace(path), "dataset": "/values"}


def _save_table(array: NDArray[np.float64], folder: Path) -> dict[str, Any]:
    if array.ndim != 2 or array.shape[1] != 2:
        raise ConfigError(
            f"file: a waveform's array has shape {array.shape}, not a row of time and value for each sample; "
            "use numpy.column_stack([times, values])"
        )
    path = _path_for(array, folder, ".csv")
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    np.savetxt(draft, array, fmt="%.17g", delimiter=",", header="time,value", comments="")
    return {"file": draft.replace(path)}
