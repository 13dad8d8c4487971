"""torch is told that there is a GPU, and the trial calculation is sent to the CPU or fails."""

import os

import pytest
import torch

from engine.errors import CpmiError
from engine.models import device
from engine.models.device import choose_device, gpu_count, is_out_of_memory

TOO_OLD = (
    "CUDA error: no kernel image is available for execution on the device\nCUDA kernel errors might be…",
    "The NVIDIA driver on your system is too old (found version 11040).",
)


@pytest.fixture
def machine(monkeypatch):
    ones = torch.ones

    def set_up(cuda=0, mps=False, fault=""):
        def trial(*shape, device):
            if fault and device.type != "cpu":
                raise RuntimeError(fault)
            return ones(*shape)

        monkeypatch.setattr(torch.cuda, "device_count", lambda: cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(torch, "ones", trial)

    device._working_device.cache_clear()
    yield set_up
    device._working_device.cache_clear()


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(1, True, "cuda"), (0, True, "mps"), (0, False, "cpu")]
)
def test_the_device_is_chosen_in_order(cuda, mps, expected, machine, caplog):
    machine(cuda, mps)
    assert (choose_device().type, choose_device("cpu").type) == (expected, "cpu")
    assert (gpu_count("auto"), gpu_count("cpu"), caplog.messages) == (cuda, 0, [])
    for name in ("cuda:1", "gpu"):
        with pytest.raises(CpmiError, match=name):
            choose_device(name)


@pytest.mark.parametrize("fault", TOO_OLD)
def test_a_gpu_that_cannot_run_gives_way_to_the_cpu_with_one_warning(fault, machine, caplog):
    machine(cuda=2, fault=fault)
    assert (choose_device().type, choose_device().type, gpu_count("auto")) == ("cpu", "cpu", 0)
    [warning] = caplog.messages
    assert "Using the CPU" in warning and warning.endswith(fault.splitlines()[0])
    with pytest.raises(CpmiError, match="cuda does not work"):
        choose_device("cuda")


def test_cudnn_keeps_to_float32(machine):
    machine(cuda=1)
    torch.backends.cudnn.allow_tf32 = True
    choose_device("cuda")
    assert not torch.backends.cudnn.allow_tf32


def test_torch_keeps_to_the_cores_that_this_process_may_use(monkeypatch):
    chosen = []
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {4, 5, 6}, raising=False)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    choose_device("cpu")
    assert chosen == [3]


def test_only_mps_is_emptied_after_a_batch(monkeypatch):
    emptied = []
    for kind in ("cpu", "cuda", "mps"):
        monkeypatch.setattr(torch.mps, "empty_cache", lambda kind=kind: emptied.append(kind))
        device.free_after_batch(torch.device(kind))
    assert emptied == ["mps"]


def test_each_systems_words_for_running_out_of_memory():
    said = (
        "DefaultCPUAllocator: not enough memory: you tried to allocate 8589934592 bytes.",
        "DefaultCPUAllocator: can't allocate memory: you tried to allocate 8589934592 bytes.",
        "MPS backend out of memory (MPS allocated: 9.00 GB)",
    )
    assert all(is_out_of_memory(RuntimeError(words)) for words in said)
    assert not is_out_of_memory(RuntimeError(TOO_OLD[0]))
