import platform
import re

import numpy as np
import pytest

from tests.helpers import ROOT, command


@pytest.mark.long
@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 processors")
def test_a_processor_with_no_avx_gives_the_same_shards_from_the_same_cache_folder():
    newer = np.__config__.CONFIG["SIMD Extensions"].get("found", [])
    exit_status, out, _ = command(
        *("-q", "-p", "no:cacheprovider", str(ROOT / "tests/pipeline/games/test_revisions.py")),
        program=["-m", "pytest"],
        NUMBA_CPU_NAME="generic",
        NPY_DISABLE_CPU_FEATURES=" ".join(newer),
        OPENBLAS_CORETYPE="Nehalem",
    )
    assert (exit_status, bool(re.search(r"\b6 passed", out))) == (0, True), out
