"""PyTorch's, GGUF and ONNX files and raw bytes that are cut, lying or past a limit. They are put together here, byte
by byte; tests/python/frameworks/test_formats.py reads what the real producers write."""
import io
import struct
import zipfile

import numpy as np
from dumps import DumpTest, f32, safetensors_bytes

VALUES = np.arange(6, dtype="<f4")


def text(words):
    return b"X" + struct.pack("<I", len(words)) + words.encode()


def integers(*numbers):
    return b"".join(b"\x8a\x08" + struct.pack("<q", number) for number in numbers)


def view(shape=(6,), strides=(1,), offset=0):
    storage = b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text("0") + text("cpu") + b"K\x06tQ"
    return (b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + integers(offset) + b"(" + integers(*shape) + b"t(" +
            integers(*strides) + b"t\x89}tR")


def torch_bytes(opcodes=view(), data=VALUES.tobytes(), order="little", method=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in {"data.pkl": b"\x80\x02" + opcodes + b".", "byteorder": order, "data/0": data}.items():
            archive.writestr("archive/" + name, content)
    return packed.getvalue()


def gguf_bytes(*tensors, version=3, data=VALUES.tobytes()):
    """Each tensor is a name, a length, a type and an offset."""
    head = b"GGUF" + struct.pack("<IQQ", version, len(tensors), 0)
    for name, length, kind, offset in tensors:
        head += struct.pack("<Q", len(name)) + name.encode() + struct.pack("<IQIQ", 1, length, kind, offset)
    return head + bytes(-len(head) % 32) + data


def mxfp4_file(values, exponent_errors=0):
    """Quantised as OCP's specification says, and then with each block's exponent off by its error."""
    blocks = values.reshape(-1, 32)
    exponents = np.floor(np.log2(np.abs(blocks).max(1, keepdims=True).clip(2. ** -100))) - 2
    sizes = np.abs(blocks / 2 ** exponents)
    codes = np.abs(sizes[..., None] - [0, .5, 1, 1.5, 2, 3, 4, 6]).argmin(-1) + 8 * (blocks < 0)
    data = np.hstack([exponents + 127 + exponent_errors, codes[:, :16] + 16 * codes[:, 16:]])
    return gguf_bytes(("x", values.size, 39, 0), data=data.astype("u1").tobytes())


def field(number, content):
    return bytes([8 * number + 2, len(content)]) + content


def onnx_model(initializer):
    return b"\x08\x0a" + field(7, field(5, b"\x08\x06\x10\x01" + field(8, b"x") + initializer))


class ModelFiles(DumpTest):
    def row_for(self, name, content, status):
        self.write(name, content)
        self.save("x.npy", VALUES)
        (row,) = self.rows(sides=(name, "x.npy"), status=status)
        return row

    def assert_refused(self, name, cases):
        for cause, content in cases.items():
            with self.subTest(cause):
                self.assertRegex(self.row_for(name, content, 2)["message"], f"^{name}: .*{cause}")

    def test_a_sound_file_passes_and_a_cut_one_is_one_error(self):
        for name, whole in {"x.pt": torch_bytes(), "x.gguf": gguf_bytes(("x", 6, 0, 0)),
                            "x.pb": b"\x08\x06\x10\x01" + field(9, VALUES.tobytes()),
                            "x.onnx": onnx_model(field(9, VALUES.tobytes()))}.items():
            self.row_for(name, whole, 0)
            for size in range(0, len(whole), len(whole) // 12):
                with self.subTest(name=name, size=size):
                    self.assertRegex(self.row_for(name, whole[:size], 2)["message"], "cut short|empty")

    def test_nothing_in_a_pickle_is_run(self):
        call = b"cbuiltins\nopen\n" + text("made") + text("w") + b"\x86R"
        self.row_for("x.pt", torch_bytes(b"}(" + text("call") + call + text("x") + view() + b"u"), 0)
        self.assertFalse((self.folder / "made").exists())

    def test_a_big_endian_torch_file(self):
        self.row_for("x.pt", torch_bytes(data=VALUES.astype(">f4").tobytes(), order="big"), 0)

    def test_a_lying_torch_file(self):
        doubling = b"]q\x00" + b"".join(b"h%c\x86q%c" % (i, i + 1) for i in range(60))
        self.assert_refused("x.pt", {
            "CRC": torch_bytes().replace(struct.pack("<f", 5), struct.pack("<f", 6)),
            "past the end of its storage": torch_bytes(view(offset=1)),
            "reaches past": torch_bytes(view(strides=[1 << 62])),
            "shape or place is damaged": torch_bytes(view(strides=[-1], offset=5)),
            "elements for its size than the limit": torch_bytes(view([1 << 40], [0])),
            "levels of nesting than the limit": torch_bytes(b"N" + b"\x85" * 100_000),
            "ways to the objects": torch_bytes(doubling),
            "objects in its pickle than the limit": torch_bytes(b"N" * 2_000_001),
            "bytes in a tensor's name": torch_bytes(b"}" + text("k" * 5000) + view() + b"s"),
            "damaged at byte 2: the stack is empty": torch_bytes(b"R"),
            "compressed": torch_bytes(method=zipfile.ZIP_DEFLATED),
            "more than what one call saved": torch_bytes() + torch_bytes(),
            "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n"})

    def test_a_lying_gguf_file(self):
        self.assert_refused("x.gguf", {
            "no room for the tensor": gguf_bytes(("x", 6, 0, (1 << 64) - 32)),
            "overlap": gguf_bytes(("x", 6, 0, 0), ("y", 2, 0, 4)),
            "not whole blocks": gguf_bytes(("x", 6, 8, 0)),
            "big-endian": gguf_bytes(version=3 << 24),
            "tensors than the limit": b"GGUF" + struct.pack("<IQQ", 3, 1 << 40, 0)})

    def test_a_gguf_type_that_is_not_decoded_is_not_compared(self):
        self.write("a/model.gguf", gguf_bytes(("x", 6, 0, 0), ("q", 256, 10, 32), data=bytes(200)))
        self.write("e/model.gguf", gguf_bytes(("x", 6, 0, 0), ("q", 256, 10, 32), data=bytes(200)))
        self.assertEqual(self.verdicts(), {"x": "pass", "q": "skip"})
        self.assertIn("Q2_K", self.rows()[0]["message"])

    def test_huge_scales_do_not_excuse_a_tensor_that_is_lost(self):
        self.write("a/model.gguf", gguf_bytes(("x", 32, 8, 0), data=struct.pack("<e", 1000) + bytes(32)))
        self.save("e/x.npy", np.linspace(-1, 1, 32, dtype="f4"))
        self.assertEqual(self.verdicts(status=1), {"x": "fail"})

    def test_one_mxfp4_block_with_a_wrong_exponent_fails_with_or_without_a_control(self):
        values = np.random.default_rng(1).standard_normal(2000 * 32).astype("f4")
        self.save("e/x.npy", values)
        self.write("c/model.gguf", mxfp4_file(values))
        for error in 0, 1, -1, -20:
            self.write("a/model.gguf", mxfp4_file(values, error * (np.arange(2000) == 7)[:, None]))
            for flags, other in ((), "e"), (("--control", "c"), "e"), ((), "c"):
                with self.subTest(error=error, flags=flags, other=other):
                    (row,) = self.rows(*flags, sides=("a", other), status=int(error != 0))
                    self.assertEqual("an element's error" in (row.get("message") or ""), error != 0)

    def test_what_a_control_is_off_by_beyond_its_steps_is_noise(self):
        random = np.random.default_rng(2)
        values = random.standard_normal(2000 * 32).astype("f4")
        self.save("e/x.npy", values)
        for side in "a", "c":
            self.write(f"{side}/model.gguf", mxfp4_file(values + 0.1 * random.standard_normal(values.size)))
        self.assertEqual(self.verdicts(status=1), {"x": "fail"})
        self.assertEqual(self.verdicts("--control", "c"), {"x": "pass"})

    def test_mxfp4_rounding_most_values_down_is_no_common_factor(self):
        for largest in 1 / 16, 0.6, 0.7:
            values = np.random.default_rng(3).uniform(-largest, largest, 2000 * 32).astype("f4")
            self.save("e/x.npy", values)
            for factor in 1, 0.95, 1.05:
                self.write("a/model.gguf", mxfp4_file(factor * values))
                for sides in ("a", "e"), ("e", "a"):
                    with self.subTest(largest=largest, factor=factor, sides=sides):
                        self.rows(sides=sides, status=int(factor != 1))

    def test_a_lying_onnx_file(self):
        self.assert_refused("x.onnx", {
            "inside its folder": onnx_model(field(13, field(1, b"location") + field(2, b"../x"))),
            "needs 24 bytes, and has 4": onnx_model(field(9, bytes(4))),
            "more values than its shape": onnx_model(field(7, bytes(7)))})

    def test_raw_bytes_take_their_partners_type_and_shape(self):
        values = np.linspace(1, 2, 12, dtype="f4").reshape(3, 4)
        self.save("e/x.npy", values)
        self.write("a/x.bin", np.nextafter(values, 9).tobytes())
        self.assertEqual(self.verdicts(), {"x": "pass"})
        self.assertEqual(self.verdicts("--align"), {"x": "pass"})
        self.write("a/x.bin", values.T.tobytes())
        self.assertEqual(self.verdicts(status=1), {"x": "fail"})
        self.write("a/x.bin", values.astype("f2").tobytes())
        self.assertRegex(self.rows(status=2)[0]["message"], r"24 raw bytes.*float32 \[3, 4\], needs 48.*--byte-type")
        self.assertEqual(self.verdicts("--byte-type", "f16"), {"x": "pass"})

    def test_raw_bytes_on_both_sides_need_a_type_if_they_differ(self):
        self.write("e/x.bin", f32(1, 2).tobytes())
        self.write("a/x.bin", f32(1, 2).tobytes())
        self.assertEqual(self.verdicts(), {"x": "pass"})
        self.write("a/x.bin", f32(1, 2.0000002).tobytes())
        self.assertIn("--byte-type", self.rows(status=2)[0]["message"])
        self.assertEqual(self.verdicts("--byte-type", "f32"), {"x": "pass"})

    def test_a_model_in_two_formats_pairs_by_the_first(self):
        self.write("e/pytorch_model.bin", torch_bytes(b"}" + text("x") + view() + b"s"))
        self.write("a/model.safetensors", safetensors_bytes({"x": VALUES}))
        self.write("a/.cache/huggingface/model.safetensors.metadata", "1")
        self.assertEqual(self.verdicts(), {"x": "pass"})
        self.write("e/model.safetensors", safetensors_bytes({"x": VALUES}))
        self.assertEqual(self.verdicts(), {"x": "pass", "pytorch_model.bin/x": "skip"})

    def test_the_crc_of_a_large_stored_member_is_checked_by_several_threads(self):
        values = np.arange(3_000_001, dtype="f4")
        self.save("e/x.npy", values)
        for name, whole in {"a/x.pt": torch_bytes(view([len(values)]), values.tobytes()), "a/model.npz": None}.items():
            if whole is None:
                np.savez(self.folder / name, x=values)
                whole = (self.folder / name).read_bytes()
            self.write(name, whole)
            self.assertEqual(self.verdicts("--threads", "4"), {"x": "pass"})
            spoiled = self.write(name, whole.replace(struct.pack("<ff", 2e6, 2e6 + 1), struct.pack("<ff", 2e6, 2e6)))
            self.assertIn("CRC", self.rows("--threads", "4", status=2)[0]["message"])
            spoiled.unlink()

    def test_json_of_another_tool_is_not_called_damaged(self):
        self.assert_refused("x.json", {"JSON in a format that assay does not read": '{"lm loss": {"1": 10.6}}'})
