"""What was written and recorded with each release still runs, and its manifest still covers it."""

import shutil
from pathlib import Path

from conftest import library_path, pkg_config, run

RELEASED = Path(__file__).with_name("released")

FIRST_OUTPUT = """\
rot90 [3. 6. 2. 5. 1. 4.]
cast [1 2 3 4 5 6]
roll [3. 1. 2. 6. 4. 5.]
concatenate [1. 2. 3. 1. 2. 3. 4. 5. 6. 4. 5. 6.]
reverse [3. 2. 1. 6. 5. 4.]
turn [1. 4. 2. 5.]
sum [ 6. 15.]
argmax [5]
find [1 0]
cumsum [ 1.  3.  6.  4.  9. 15.]
add [2. 4. 6. 5. 7. 9.]
weighted [ 5. 10. 15. 20. 25. 30.]
mixed [ 8. 10. 12. 11. 13. 15.]
matmul [14. 32. 32. 77.]
gemv [14. 32.]
dot [14.]
ones [1. 1.]
arange [1. 3. 5.]
uniform [0.89025915 0.8946847 ]
map [ 3.  7. 11. 15. 19. 23.]
reduction [17. 29. 45.]
search [2 0]
raw [2.  2.5 3. ]
compiled 0
"""


def test_the_first_releases_manifest_lets_its_program_run_without_a_compiler(prefix):
    manifest = shutil.copy(RELEASED / "first.manifest", ".")
    run(prefix / "bin/ndcl", "precompile", "--manifest", manifest, "--cache-dir", "shipped")
    run("cc", RELEASED / "first.c", "-o", "first", *pkg_config(prefix, "--cflags", "--libs"))
    output = run(
        "./first",
        LD_LIBRARY_PATH=library_path(prefix),
        NDCL_CACHE_DIR="empty",
        NDCL_CACHE_PATH="shipped",
        NDCL_CACHE_ONLY=1,
    )
    assert output == FIRST_OUTPUT
