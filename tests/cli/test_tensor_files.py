"""npy, npz and safetensors files, sound and bad, with NumPy as the independent reader."""
import io
import json
import pickle
import resource
import struct
import zipfile

import numpy as np
from dumps import SAFETENSORS_TYPES, DumpTest, f32, npy_bytes, safetensors_bytes
from harness import REAL_DATA, needs_real_data


def load_safetensors(path):
    content = path.read_bytes()
    start = 8 + struct.unpack("<Q", content[:8])[0]
    return {name: np.frombuffer(content[start:][slice(*item["data_offsets"])],
                                SAFETENSORS_TYPES[item["dtype"]]).reshape(item["shape"])
            for name, item in json.loads(content[8:start]).items() if name != "__metadata__"}


def zip_bytes(members, method=zipfile.ZIP_STORED):
    """ZipInfo has a fixed date. The clock's bytes could spell a value that a test replaces."""
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return saved.getvalue()


class TensorFiles(DumpTest):
    def assert_read_as(self, arrays):
        """The tree a must hold `arrays`: e gets them in C order and this machine's byte order."""
        numeric = {name: values for name, values in arrays.items() if values.dtype.kind in "biufc"}
        for name, values in arrays.items():
            self.save(f"e/{name}.npy", values.astype(values.dtype.newbyteorder("="), order="C"))
        rows = {row["name"]: row for row in self.rows("--rule", "exact")}
        self.assertEqual({name: row["verdict"] for name, row in rows.items()},
                         {name: "pass" if name in numeric else "skip" for name in arrays})
        for name, values in numeric.items():
            row, finite = rows[name], values[np.isfinite(values)]
            self.assertEqual((row["actual_dtype"], row["actual_shape"]), (values.dtype.name, list(values.shape)), name)
            if finite.size:
                norm = np.linalg.norm((finite != 0 if values.dtype == bool else finite).astype(complex))
                self.assertAlmostEqual(row["actual_l2norm"], norm, delta=1e-6 * norm, msg=name)

    @needs_real_data
    def test_real_files_read_as_numpy_reads_them(self):
        arrays = {}
        for index, path in enumerate(sorted((REAL_DATA / "tensors").rglob("*"))):
            if path.suffix == ".npy":
                arrays[f"{index}"] = np.load(path)
            elif path.suffix in (".npz", ".safetensors"):
                members = dict(np.load(path)) if path.suffix == ".npz" else load_safetensors(path)
                arrays.update({f"{index}/{key}": values for key, values in members.items()})
            else:
                continue
            self.write(f"a/{index}{path.suffix}", path.read_bytes())
        self.assertGreater(len(arrays), 100)
        self.assert_read_as(arrays)

    def test_every_type_order_and_version_reads_as_numpy_reads_it(self):
        base = np.arange(24).reshape(2, 3, 4)
        arrays = {f"{code}{name}{order}": np.array(base, mark + code, order=order)
                  for code in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
                  for name, mark in (("little", "<"), ("big", ">")) for order in "CF"}
        arrays.update(scalar=np.array(2.5), empty=np.zeros((0, 3)), text=np.array(["a"]),
                      records=np.zeros(2, [("x", "f4")]))
        for index, (name, values) in enumerate(arrays.items()):
            saved = io.BytesIO()
            np.lib.format.write_array(saved, values, version=(1 + index % 3, 0))
            self.write(f"a/{name}.npy", saved.getvalue())
        np.savez(self.folder / "a/stored.npz", **arrays)
        np.savez_compressed(self.folder / "a/deflated.npz", **arrays)
        self.assert_read_as({folder + name: values for name, values in arrays.items()
                             for folder in ("", "stored/", "deflated/")})

    def test_large_members_stream_and_are_read_again_for_the_cause(self):
        values = (np.arange(1_200_000, dtype=np.float32) % 977).reshape(1000, 1200)
        np.savez_compressed(self.folder / "a.npz", fortran=np.asfortranarray(values), scaled=2 * values)
        np.savez(self.folder / "e.npz", fortran=values, scaled=values)
        fortran, scaled = self.rows(sides=("a.npz", "e.npz"), status=1)
        self.assertEqual((fortran["max_abs_err"], scaled["max_abs_err"], scaled["cause"]), (0, 976, "scale"))

    def test_zip64_records(self):
        limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 10
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", limit)
        content = zip_bytes({"x.npy": npy_bytes(f32(1, 2)), "y.npy": npy_bytes(f32(3))}, zipfile.ZIP_DEFLATED)
        self.assertIn(b"PK\x06\x06", content)
        self.write("a/z.npz", content)
        self.assert_read_as({"z/x": f32(1, 2), "z/y": f32(3)})

    def test_many_archives_need_few_descriptors(self):
        for index in range(400):
            self.write(f"a/{index}.npz", zip_bytes({"x.npy": npy_bytes(f32(index))}))
        self.assay("compare", "a", "a", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (320, 320)))

    def assert_one_error_each(self, ending, sound, damaged, good_name="good"):
        """`damaged` maps a file's stem to its content and to what its error must say."""
        for stem, (content, _) in {**damaged, "good": (sound, "")}.items():
            self.write(f"a/{stem}{ending}", content)
            self.write(f"e/{stem}{ending}", sound)
        rows = self.rows(status=2)
        self.assertEqual([row["name"] for row in rows if row["verdict"] != "error"], [good_name])
        self.assertEqual(len(rows), len(damaged) + 1)
        for stem, (_, cause) in damaged.items():
            [message] = [row["message"] for row in rows if f"a/{stem}{ending}" in row["message"]]
            self.assertIn(cause, message)

    def test_a_bad_npy_is_one_error(self):
        sound = npy_bytes(f32(1, 2, 3))
        self.assert_one_error_each(".npy", sound, {
            "empty": (b"", "empty"), "cut": (sound[:-1], "cut short"), "cut_header": (sound[:40], "cut short"),
            "long": (sound + b"1234", "longer"), "html": (b"<html>no such file</html>", "does not read"),
            "lying": (sound.replace(b"(3,), }" + b" " * 9, b"(2147483648,), }"), "cut short"),
            "version": (sound[:6] + b"\x09" + sound[7:], "version"), "pickle": (pickle.dumps([1]), "pickle"),
            "objects": (npy_bytes(np.array([{}]), allow_pickle=True), "pickle"),
            "words": (npy_bytes(np.array(["a", "b", "c"])), "text")})

    def test_a_bad_npz_or_member_is_one_error(self):
        member = npy_bytes(f32(1, 2, 3))
        sound = zip_bytes({"x.npy": member})
        large = zip_bytes({"x.npy": npy_bytes(np.zeros(3, np.float32)) + bytes(2 << 20)}, zipfile.ZIP_DEFLATED)
        deflated = bytearray(zip_bytes({"x.npy": member}, zipfile.ZIP_DEFLATED))
        deflated[40] ^= 0xFF
        self.assert_one_error_each(".npz", sound, good_name="good/x", damaged={
            "empty": (b"", "zip archive"), "cut": (sound[:-30], "cut short"),
            "flipped": (sound.replace(f32(2).tobytes(), f32(7).tobytes()), "CRC"),
            "garbled": (bytes(deflated), "x.npy"),
            "short": (zip_bytes({"x.npy": member[:-4]}), "cut short"), "padded": (large, "longer"),
            "objects": (zip_bytes({"x.npy": npy_bytes(np.array([{}]), allow_pickle=True)}), "pickle")})

    def test_the_crc_of_a_streamed_member_is_checked(self):
        sound = zip_bytes({"x.npy": npy_bytes(np.ones(400_000, np.float32))})
        damaged = sound.replace(f32(1).tobytes(), f32(1.0000001).tobytes(), 1)
        self.assert_one_error_each(".npz", sound, {"flipped": (damaged, "CRC")}, "good/x")

    def test_a_large_deflated_member_must_be_just_what_the_archive_says(self):
        member = npy_bytes(np.sin(np.arange(400_000, dtype=np.float32)))
        sound = zip_bytes({"x.npy": member}, zipfile.ZIP_DEFLATED)
        crc, packed, size = 16, 20, 24  # Where a record of the zip directory has them.

        def declaring(archive, field, change):
            at = archive.rindex(b"PK\x01\x02") + field
            return archive[:at] + struct.pack("<I", change(struct.unpack_from("<I", archive, at)[0])) + archive[at + 4:]

        def holding(content):
            return declaring(zip_bytes({"x.npy": content}, zipfile.ZIP_DEFLATED), size, lambda _: len(member))

        self.assert_one_error_each(".npz", sound, good_name="good/x", damaged={
            "crc": (declaring(sound, crc, lambda old: old ^ 1), "CRC"),
            "flipped": (sound[:700_000] + bytes([sound[700_000] ^ 4]) + sound[700_001:], "x.npy"),
            "cut": (declaring(sound, packed, lambda old: old - 1000), "x.npy"),
            "shorter": (holding(member[:-4]), "x.npy"), "longer": (holding(member + bytes(4)), "x.npy")})

    def test_a_bad_safetensors_file_is_one_error(self):
        sound = safetensors_bytes({"x": f32(1, 2, 3)})
        self.assert_one_error_each(".safetensors", sound, good_name="good/x", damaged={
            "empty": (b"", "empty"), "cut": (sound[:-1], "cut short"), "cut_header": (sound[:20], "cut short"),
            "huge": (b"\xff" * 8 + sound[8:], "limit"), "lying": (sound.replace(b"[3]", b"[9]"), '"x"'),
            "unknown": (sound.replace(b"F32", b"Q32"), "Q32"), "garbled": (sound.replace(b":", b"?", 1), "JSON")})

    def test_a_sharded_model_pairs_with_a_whole_one(self):
        self.write("e/model.safetensors", safetensors_bytes({"x": f32(1), "y": f32(2)}))
        self.write("a/model-1.safetensors", safetensors_bytes({"x": f32(1)}))
        second = self.write("a/model-2.safetensors", safetensors_bytes({"y": f32(2)}))
        index = {"weight_map": {"x": "model-1.safetensors", "y": "model-2.safetensors"}}
        path = self.write("a/model.safetensors.index.json", json.dumps(index))
        self.assertEqual(self.verdicts(), {"x": "pass", "y": "pass"})
        self.assertEqual(len(self.rows(sides=(path, "e/model.safetensors"))), 2)
        second.unlink()
        self.assertEqual(self.verdicts(status=2), {"model-2.safetensors": "error", "x": "pass"})
        path.write_text(json.dumps({"weight_map": {"x": "../e/model.safetensors"}}))
        self.assertIn("inside", self.rows(sides=(path, "e"), status=2)[0]["message"])
