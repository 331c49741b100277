"""One of two processes of a job: `two_ranks.py FOLDER RANK`. They meet through a file, and talk on loopback."""
import copy
import os
import sys
from pathlib import Path

import torch
from torch import distributed, nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module

import assay.torch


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
    distributed.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
