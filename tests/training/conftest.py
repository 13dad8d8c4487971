from unittest.mock import patch

import pytest
import torch

from engine.training.encoders import load_encoder
from engine.training.lstm import train_lstm
from tests.training.toy import save_toy_encoder, toy_splits


@pytest.fixture(scope="session", params=["lstm", "onlstm", "onlstm-syd"])
def lstm_file(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("lstm") / f"{request.param}.safetensors"
    with patch("engine.training.lstm.BATCH_WORDS", 80):  # more steps from a small text
        train_lstm(toy_splits(600), path, cell=request.param, epochs=4, seed=0, width=32, device="cpu")
    return path


@pytest.fixture
def cpu():
    return torch.device("cpu")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """(spec, loaded model)"""
    return load_encoder(str(save_toy_encoder(tmp_path_factory.mktemp("encoder"))), "cpu")
