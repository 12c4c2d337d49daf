"""Reads an output folder back, with the libraries that users have."""

import csv
import json
import time
import zlib
from xml.etree import ElementTree

import h5py
import numpy as np


def datasets(folder):
    """Every dataset of results.h5, by path."""
    found = {}
    with h5py.File(folder / "results.h5") as file:
        file.visititems(lambda path, item: found.update({path: item[()]}) if isinstance(item, h5py.Dataset) else None)
    return found


def attributes(folder, path="/"):
    with h5py.File(folder / "results.h5") as file:
        return dict(file[path].attrs)


def report(folder):
    return json.loads((folder / "report.json").read_text())


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def frames(folder):
    """The time and the file of each entry of fields.pvd."""
    entries = ElementTree.parse(folder / "fields.pvd").iter("DataSet")
    return [(float(entry.get("timestep")), folder / entry.get("file")) for entry in entries]


def image(path):
    """A .vti file as VTK reads it, and its point arrays as [z, y, x]."""
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader

    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    points, shape = data.GetPointData(), data.GetDimensions()[::-1]
    names = [points.GetArrayName(k) for k in range(points.GetNumberOfArrays())]
    return data, {name: vtk_to_numpy(points.GetArray(name)).reshape(shape) for name in names}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_same_results(folder, expected):
    """The same bits in results.h5, and the same VTK files."""
    ours, theirs = datasets(folder), datasets(expected)
    assert ours.keys() == theirs.keys()
    for path, values in theirs.items():
        np.testing.assert_array_equal(ours[path], values, err_msg=path, strict=True)
    assert [attributes(folder)[key] for key in ("steps", "complete")] == [attributes(expected)["steps"], 1]

    names = sorted(path.name for path in expected.glob("fields*"))
    assert sorted(path.name for path in folder.glob("fields*")) == names
    assert all((folder / name).read_bytes() == (expected / name).read_bytes() for name in names)


def reseal(checkpoint):
    """Gives an edited checkpoint the header that fits it."""
    body = checkpoint.read_bytes()[512:]
    seal = f"fdtd checkpoint, format 1, {len(body)} bytes, crc32 {zlib.crc32(body):08x}\n"
    checkpoint.write_bytes(seal.encode().ljust(512, b"\0") + body)


def wait_for(condition, process):
    """Waits while the process runs."""
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.002)
