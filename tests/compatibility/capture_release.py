"""The runs behind stored_runs/. They come from integer arithmetic, so they are the same on every platform."""
import numpy as np

SHARDED = {"whole_shape": "4,8", "mesh_shape": "2", "placements": "shard(0)"}


def splitmix(seeds):
    """SplitMix64's first output for each seed."""
    mixed = seeds.astype("u8") + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed ^ mixed >> np.uint64(31)


def spread(seed, *shape):
    """Odd multiples of 1/1024 between -1 and 1, in no pattern."""
    numbers = splitmix(np.arange(np.prod(shape)) + (seed << 32)) % np.uint64(1024)
    return ((2 * numbers.astype("i8") - 1023) / 1024).astype("f4").reshape(shape)


def moved(values, seed, power=-8):
    """Each element is larger or smaller by exactly the share 2**power, so that is the rel_l2 too."""
    return values * (1 + np.sign(spread(seed, *values.shape)) * np.float32(2.0 ** power))


def reference():
    """Every kind of tensor that a fingerprint keeps in its own way."""
    bands, broken = spread(2, 40, 32), spread(4, 40, 32)
    bands[3] *= 2 ** 20
    bands[:, 31] = -2.0 ** 30
    broken[1, 2:5] = np.nan, np.inf, -np.inf
    return {"one_band": spread(1, 40, 32), "three_bands": bands, "whole": spread(3, 4, 16),
            "integers": np.arange(600, dtype="i8") + 2 ** 60, "nonfinite": broken,
            "complex": (spread(5, 20, 32) + 1j * spread(6, 20, 32)).astype("c8")}


def control(seed):
    return {name: values if name == "integers" else moved(values, seed) for name, values in reference().items()}


def part(rank, step):
    """One rank's tensors in one step."""
    seed = 100 + 10 * rank + step
    hidden = spread(seed, 2, 8)
    return {"embed.input.0": np.array([rank, step], "i8"), "embed.output.0": hidden, "mlp.input.0": hidden,
            "mlp.output.0": spread(seed + 100, 2, 8), "mlp.output.1": hidden > 0,
            "logits": spread(step, 4, 8)[2 * rank:2 * rank + 2], "the\tloss": np.array(step + 0.5, "f2"),
            "mlp.output.0.grad": spread(seed + 200, 2, 8)}


def write_captures(assay, folder):
    """How the Python package wrote the captures in stored_runs/."""
    for rank in range(2):
        details = {"mlp.output.1": {"optional": True}, "mlp.output.0": {"caller": "block"},
                   "mlp.output.0.grad": {"precision": "bfloat16"},
                   "logits": {"attributes": {**SHARDED, "mesh_coordinate": str(rank), "role": "output"}}}
        with assay.capture(folder / "ranks", rank=rank, rank_count=2, id="job") as run:
            run.note_not_captured("the cache")
            for step in range(2):
                if step:
                    run.next_step()
                for line, (name, values) in enumerate(part(rank, step).items(), 1):
                    run.add(name, values, source=("model.py", line), **details.get(name, {}))

    run = assay.capture(folder / "ended_early")
    run.add("whole", reference()["whole"], source=("model.py", 1))
    run.abandon("out of memory")

    with assay.capture(folder / "of_fingerprints", fingerprints=True) as run:
        for name in ("one_band", "whole"):
            run.add(name, reference()[name], source=("model.py", 1))


def write_capture(folder, *steps, rank=None, keys=None):
    """Writes the documented format without assay. `keys` maps a tensor's name to further keys of its line."""
    data, lines = b"", ["assay-capture\tversion=1"]
    for number, tensors in enumerate(steps):
        lines += ["step"] if number else []
        for name, values in tensors.items():
            escaped, shape = name.replace("\t", r"\t"), ",".join(map(str, values.shape))
            lines.append("\t".join(["tensor", f"name={escaped}", f"type={values.dtype.name}", f"offset={len(data)}",
                                    *([f"shape={shape}"] if shape else []), *(keys or {}).get(name, [])]))
            data += values.astype(values.dtype.newbyteorder("<")).tobytes()
    folder.mkdir(exist_ok=True)
    stem = "capture" if rank is None else f"capture-rank{rank}"
    (folder / f"{stem}.data").write_bytes(data)
    (folder / f"{stem}.index").write_bytes("\n".join([*lines, "end", ""]).encode())
