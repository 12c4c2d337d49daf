"""The build compiles the C++ headers together, and the CUDA headers together. This compares the two sets."""

import re
from collections import defaultdict
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent
OUTER_TYPE = re.compile(r"^(?:class|struct|enum class) (?:alignas\(.*\) )?(\w+)(?: final)?(?: :.*)? \{", re.MULTILINE)


def test_no_cuda_header_defines_a_type_that_another_header_does():
    definers = defaultdict(set)
    for folder in ("solver", "io", "app"):
        for header in [*(REPOSITORY / folder).rglob("*.hpp"), *(REPOSITORY / folder).rglob("*.cuh")]:
            for name in OUTER_TYPE.findall(header.read_text()):
                definers[name].add(header)
    assert {"Plan", "Stencil"} <= definers.keys()
    for name, headers in definers.items():
        assert len(headers) == 1 or all(header.suffix == ".hpp" for header in headers), name
