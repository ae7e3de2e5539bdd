"""The kernels assume no particular processor."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

STEP_AS_THE_REFERENCE_DOES = """
import reference
from lifereplay.kernels import World
from lifereplay.kernels.measure.counts import tally

for family, rules in [
    ("life", {"rule": "B36/S125"}),
    ("mutual-aid", {"support_min": 4}),
    ("switchboard", {}),
    ("switchboard", {"mode": "periodic", "interval": 2}),
]:
    for size, topology in [(6, "torus"), (66, "torus"), (70, "bounded")]:
        first = world = World.create(family, size=size, topology=topology, rules=rules)
        for _ in range(2):
            board, evidence = reference.step(world)
            world = world.step()
            assert world.board.tolist() == board
            assert {name: array.tolist() for name, array in world.evidence.items()} == evidence
        assert tally(first, 2).populations(2) == world.population

glider = World.create("life", size=1024, density=0).paint(
    dict.fromkeys([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], 1)
)
assert (glider.step(4 * 1024).board == glider.board).all()
assert tally(glider, 100).populations(100) == 5
assert glider.stepper().sums(100).any()
assert glider.stepper().cells_apart(glider.step(40).stepper(), 9) == [10] * 9
"""

ON_BASELINE_X86 = """
import llvmlite.binding as llvm

asked = []
llvm.get_host_cpu_name = lambda: asked.append(1) or "x86-64"
llvm.get_host_cpu_features = llvm.FeatureMap
"""

ALSO_FOR_ARM = """
import llvmlite.binding as llvm

asked, create = [], llvm.create_mcjit_compiler
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
arm = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()

def create_for_both(module, processor):
    copy = module.clone()
    copy.triple = arm.triple
    asked.append(arm.emit_object(copy))
    assert asked[-1][18] == 183  # The ELF header's number for AArch64.
    return create(module, processor)

llvm.create_mcjit_compiler = create_for_both
"""


def assert_steps_rightly(preamble):
    script = f"{preamble}{STEP_AS_THE_REFERENCE_DOES}\nassert len(asked) > 10"
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it runs x86-64 code")
def test_kernels_for_a_baseline_x86_64_give_the_same_bits():
    assert_steps_rightly(ON_BASELINE_X86)


def test_kernels_compile_for_arm64():
    assert_steps_rightly(ALSO_FOR_ARM)
