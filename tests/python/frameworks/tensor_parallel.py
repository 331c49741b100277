"""One of two processes that run a transformer block in Megatron's way: `tensor_parallel.py FOLDER RANK`."""
import os
import sys
from pathlib import Path

import torch
from torch import distributed, nn

import assay.torch

WIDTH, HEAD = 32, 8


class RowParallel(nn.Module):
    """Each rank has some of the product's terms. Alone, it is a linear layer."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.product = nn.Linear(inputs, WIDTH, bias=False)
        self.bias = nn.Parameter(torch.randn(WIDTH) / 8)
        self.all_reduces = 0

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = self.product(x)
        for _ in range(self.all_reduces):
            distributed.all_reduce(y)
        return y + self.bias


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.qkv, self.out = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH), RowParallel(WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 101), RowParallel(101)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        heads = (each.unflatten(-1, (-1, HEAD)).transpose(1, 2) for each in self.qkv(self.norm(x)).chunk(3, -1))
        x = x + self.out(nn.functional.scaled_dot_product_attention(*heads, is_causal=True).transpose(1, 2).flatten(2))
        return x + self.down(nn.functional.gelu(self.up(x)))

    def keep_share(self, rank: int) -> None:
        for layer, parts in ((self.qkv, 3), (self.up, 1)):
            for each in layer.parameters():
                each.data = torch.cat([part.chunk(2)[rank] for part in each.data.chunk(parts)])
        for each in (self.out, self.down):
            each.product.weight.data, each.all_reduces = each.product.weight.data.chunk(2, 1)[rank], 1


def main(folder: Path, rank: int) -> None:
    torch.manual_seed(18)
    model, x = nn.Sequential(Block(), Block()), torch.randn(2, 6, WIDTH)

    def capture(name: str) -> None:
        with torch.no_grad(), assay.torch.capture(model, folder / name):
            model(x)

    if rank == 0:
        capture("whole")
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    distributed.init_process_group("gloo", (folder / "store").as_uri(), rank=rank, world_size=2)
    for block in model:
        block.keep_share(rank)
    for name, count in (("missing", 0), ("doubled", 2), ("healthy", 1)):
        model[1].out.all_reduces = count
        capture(name)
    if rank == 1:
        model[1].qkv.weight.data[20, 3] += 0.05
    capture("spoiled")
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
