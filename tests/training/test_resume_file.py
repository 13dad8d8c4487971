import pytest
import torch
from safetensors.torch import load, save

from engine.errors import CpmiError
from engine.training.resume_file import CHECKSUM, ResumeFile


@pytest.fixture
def resume(tmp_path):
    network = torch.nn.Linear(2, 2)
    optimizer = torch.optim.AdamW(network.parameters())
    network(torch.ones(2)).sum().backward()
    optimizer.step()
    resume = ResumeFile(tmp_path / "model", "run", network, optimizer)
    resume.save(3)
    return resume


def as_released(resume, change=lambda tensors: tensors):
    tensors = load(resume.path.read_bytes())
    del tensors[CHECKSUM]
    resume.path.write_bytes(save(change(tensors)))


def test_a_file_without_a_checksum_still_resumes(resume):
    assert resume.restore() == 3
    as_released(resume)
    assert resume.restore() == 3


def test_a_changed_byte_is_noticed(resume):
    data = resume.path.read_bytes()
    resume.path.write_bytes(data[:-2] + bytes([data[-2] ^ 1]) + data[-1:])
    with pytest.raises(CpmiError, match="checksum"):
        resume.restore()


@pytest.mark.parametrize(
    "change",
    [
        lambda tensors: tensors | {"0/exp_avg": torch.ones(7)},
        lambda tensors: {name.replace("0/exp_avg_sq", "0/other"): each for name, each in tensors.items()},
        lambda tensors: {name.replace("1/", "9/"): each for name, each in tensors.items()},
    ],
)
def test_a_state_that_does_not_fit_is_refused_before_training(resume, change):
    as_released(resume, change)
    with pytest.raises(CpmiError, match="Delete it to start again"):
        resume.restore()
