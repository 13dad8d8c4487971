"""The ordered-neurons LSTM layer (Shen, Tan, Sordoni and Courville 2019)."""

import torch
from torch import Tensor, nn


def cumax(scores: Tensor) -> Tensor:
    return scores.softmax(-1).cumsum(-1)


class OrderedLstm(nn.Module):
    """The state is cut into chunks, and two master gates make later chunks outlive earlier ones.

    A projection's rows are the master forget and master input gates, one entry a chunk, and then the
    forget, input and output gates and the candidate.
    """

    def __init__(self, width: int, chunk: int) -> None:
        super().__init__()
        self.chunks, self.chunk = width // chunk, chunk
        self.from_input = nn.Linear(width, 2 * self.chunks + 4 * width)
        self.from_state = nn.Linear(width, 2 * self.chunks + 4 * width, bias=False)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """(sentences, words, width) → the outputs, and the master forget gate's scores u."""
        count, width = len(inputs), self.chunks * self.chunk
        output = torch.zeros(count, width, device=inputs.device)
        cell = torch.zeros(count, self.chunks, self.chunk, device=inputs.device)
        outputs, forgetting = [], []
        for projected in self.from_input(inputs).unbind(1):
            scores = (projected + self.from_state(output)).float()
            masters, gates, candidate = scores.split([2 * self.chunks, 3 * width, width], -1)
            master_forget, unwritten = cumax(masters.view(count, 2, -1))[..., None].unbind(1)
            master_input = 1 - unwritten
            both = master_forget * master_input
            forget, write, show = gates.sigmoid().view(count, 3, self.chunks, -1).unbind(1)
            kept = torch.addcmul(master_forget - both, both, forget)
            written = torch.addcmul(master_input - both, both, write)
            cell = torch.addcmul(kept * cell, written, candidate.tanh().view_as(cell))
            output = (show * cell.tanh()).flatten(1)
            outputs.append(output)
            forgetting.append(masters)
        return torch.stack(outputs, 1), torch.stack(forgetting, 1)[..., : self.chunks]
