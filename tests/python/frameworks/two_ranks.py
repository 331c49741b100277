"""One of two processes of a job: `two_ranks.py FOLDER RANK`. They meet through a file, and talk on loopback."""
import copy
import os
import sys
from pathlib import Path

import torch
from torch import distributed, nn
from torch.distributed import checkpoint
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Replicate, Shard, distribute_tensor
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module

import assay.torch


def save_checkpoint(folder: Path, rank: int) -> None:
    mesh = init_device_mesh("cpu", (2,))
    placements = {"rows": Shard(0), "middle": Shard(1), "columns": Shard(2), "replica": Replicate()}
    whole = {name: torch.randn(5, 3, 7).bfloat16() for name in placements}
    state = {name: distribute_tensor(whole[name], mesh, [placement]) for name, placement in placements.items()}
    checkpoint.save({**state, "adam": {"step": torch.tensor(4.0), "rate": 0.1}}, checkpoint_id=folder / "checkpoint")
    torch.save({"rows": state["rows"]}, folder / f"piece{rank}.pt")
    if rank == 0:
        torch.save({**whole, "adam.step": torch.tensor(4.0)}, folder / "whole.pt")


def main(folder: Path, rank: int) -> None:
    torch.manual_seed(16)
    model, x = nn.Sequential(nn.Linear(6, 5), nn.Tanh(), nn.Linear(5, 6)), torch.randn(4, 6)

    def capture(name: str, captured: nn.Module) -> None:
        with assay.torch.capture(captured, folder / name, gradients=True):
            captured(x).square().sum().backward()

    if rank == 0:
        capture("whole", copy.deepcopy(model))
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    distributed.init_process_group("gloo", (folder / "store").as_uri(), rank=rank, world_size=2)
    capture("data_parallel", nn.parallel.DistributedDataParallel(copy.deepcopy(model)))
    parallelize_module(model, init_device_mesh("cpu", (2,)),
                       {"0": ColwiseParallel(use_local_output=False), "2": RowwiseParallel()})
    capture("healthy", model)
    if rank == 1:
        with torch.no_grad():
            model[0].weight.to_local().mul_(2)
    capture("spoiled", model)
    save_checkpoint(folder, rank)
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
