"""A BERT-family encoder as an int8 ONNX graph, in which no text's vector depends on the others in its batch.

Each layer is run on sample texts as it is built, and its scales are fixed from their ranges. A few channels run
far larger than the rest, so each is centred and shrunk before rounding, and the weights make up for it
(SmoothQuant, Xiao et al. 2023).
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from scipy.special import ndtr, softmax

from zsdc_plugins.embedders.minilm.published import Settings, Weights
from zsdc_tui.sdk import Arrays, Floats, Ints

HEADROOM = 1.2  # how far beyond the samples' range a value may go before it is clipped
DISTANCES = "relative_attention_bias.weight"


class Dense(NamedTuple):
    matrix: Floats  # inputs × outputs
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        return rows @ self.matrix + self.bias


class Flow(NamedTuple):
    """A tensor of the graph that holds (x - centre) / spread, and the x of the samples."""

    name: str
    samples: Floats
    centre: Floats
    spread: Floats

    @property
    def held(self) -> Floats:
        return (self.samples - self.centre) / self.spread


class Graph:
    """Takes texts × tokens × width token vectors, without padding. Add each layer in turn, then `finish`."""

    def __init__(self, settings: Settings, weights: Weights, samples: Sequence[Floats]) -> None:
        self._settings, self._weights = settings, weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._cuts = np.cumsum([len(text) for text in samples])[:-1]
        self._mask = [self._distance_mask()] if DISTANCES in weights else []
        # The running sum, still to be normalised: its tensor, its samples, and the norm's name.
        self._sum = "tokens", np.concatenate(samples), "embeddings.LayerNorm"

    def add_layer(self, layer: int) -> None:
        query, key, value, mix, up, down = (
            Dense(self._weights[f"{layer}.{part}.weight"].T, self._weights[f"{layer}.{part}.bias"])
            for part in ("q", "k", "v", "mix", "up", "down")
        )
        source = self._normalise(np.hstack([query.matrix, key.matrix, value.matrix]))
        attended = self._attend(query(source.samples), key(source.samples), value(source.samples))
        centre, spread = _balance(attended, mix.matrix)
        # Attention averages the values, so centring and shrinking them does the same to its output.
        value = Dense(value.matrix / spread, (value.bias - centre) / spread)
        heads = {"q_num_heads": self._settings.heads, "kv_num_heads": self._settings.heads}
        name = self._op("Attention", *self._multiply(source, query, key, value), *self._mask, **heads)
        self._add_back(source, Flow(name, attended, centre, spread), mix, f"{layer}.middle_norm")

        source = self._normalise(up.matrix)
        raised = up(source.samples)
        raised *= ndtr(raised)
        (name,) = self._multiply(source, up)
        self._add_back(source, self._activate(name, raised, down), down, f"{layer}.end_norm")

    def finish(self) -> bytes:
        name, samples, norm = self._sum
        gain, shift = self._weights[f"{norm}.weight"], self._weights[f"{norm}.bias"]
        name = self._op("LayerNormalization", name, gain, shift, epsilon=self._settings.epsilon)
        if self._settings.pooling == "cls":
            self._op("Gather", name, 0, axis=1)
        else:
            self._op(f"Reduce{self._settings.pooling.title()}", name, [1], keepdims=0)
        tokens = helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["texts", "length", samples.shape[1]])
        return _serialise(self._nodes, tokens, self._constants)

    def _normalise(self, reader: Floats) -> Flow:
        """The running sum after its norm, balanced for the matrix that will read it."""
        name, samples, norm = self._sum
        gain, shift, epsilon = self._weights[f"{norm}.weight"], self._weights[f"{norm}.bias"], self._settings.epsilon
        samples = samples - samples.mean(1, keepdims=True)
        samples = samples / np.sqrt(samples.var(1, keepdims=True) + epsilon) * gain + shift
        centre, spread = _balance(samples, reader)
        name = self._op("LayerNormalization", name, gain / spread, (shift - centre) / spread, epsilon=epsilon)
        return Flow(name, samples, centre, spread)

    def _activate(self, name: str, samples: Floats, down: Dense) -> Flow:
        # The extremes are greatest here, so the weights take a larger share. Centring would cost another pass.
        spread = _spread(samples.max(0), down.matrix, 0.65)
        name = self._op("Mul", self._op("Gelu", name, domain="com.microsoft"), 1 / spread)
        return Flow(name, samples, np.zeros_like(spread), spread)

    def _add_back(self, source: Flow, branch: Flow, dense: Dense, norm: str) -> None:
        (change,) = self._multiply(branch, Dense(dense.matrix, dense.bias + source.centre))
        name = self._op("Add", change, self._op("Mul", source.name, source.spread))
        self._sum = name, source.samples + dense(branch.samples), norm

    def _multiply(self, flow: Flow, *layers: Dense) -> list[str]:
        """Rounds a flow to bytes, and applies each layer to it in whole numbers."""
        held = flow.held
        low, high = min(held.min(), 0) * HEADROOM, held.max() * HEADROOM
        step = (high - low) / 255
        zero = np.uint8(round(-low / step))
        rounded = self._op("QuantizeLinear", flow.name, step, zero)
        names = []
        for layer in layers:
            matrix = layer.matrix * flow.spread[:, None]
            steps = np.maximum(np.abs(matrix).max(0), 1e-12) / 127
            whole = np.rint(matrix / steps)
            # The bias also takes back what rounding the weights adds on average.
            bias = layer(flow.centre) + held.mean(0) @ (matrix - whole * steps)
            inputs = rounded, whole.astype(np.int8), step, steps, zero, "", bias
            names.append(self._op("MatMulIntegerToFloat", *inputs, domain="com.microsoft"))
        return names

    def _attend(self, *projections: Floats) -> Floats:
        texts = []
        for parts in zip(*(np.split(rows, self._cuts) for rows in projections), strict=True):
            length = len(parts[0])
            query, key, value = (part.reshape(length, self._settings.heads, -1).swapaxes(0, 1) for part in parts)
            scores = query @ key.swapaxes(1, 2) / np.sqrt(query.shape[2])
            if self._mask:
                scores += self._weights[DISTANCES].T[:, _distance_buckets(length)]
            texts.append((softmax(scores, 2) @ value).swapaxes(0, 1).reshape(length, -1))
        return np.concatenate(texts)

    def _distance_mask(self) -> str:
        """MPNet adds to each head's attention a bias for how far apart the two tokens are."""
        length = self._op("Shape", "tokens", start=1, end=2)
        buckets = _distance_buckets(len(self._weights["embeddings.position_embeddings.weight"])).astype(np.int32)
        corner = self._op("Slice", buckets, [0, 0], self._op("Tile", length, [2]))
        return self._op("Gather", self._weights[DISTANCES].T[None], corner, axis=2)

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node. An input is a tensor's name, or else a constant."""
        names = [given if isinstance(given, str) else self._constant(np.asarray(given)) for given in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := f"{kind}{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.astype("f") if array.dtype.kind == "f" else array, name))
        return name


def probe() -> bytes:
    """A graph that multiplies 16 × 64 bytes by the largest weights, as the encoder would."""
    constants: Arrays = {"weights": np.full((64, 64), 127, np.int8), "one": np.ones((), np.float32)}
    node = helper.make_node(
        "MatMulIntegerToFloat", ["bytes", "weights", "one", "one"], ["sums"], domain="com.microsoft"
    )
    given = helper.make_tensor_value_info("bytes", TensorProto.UINT8, [16, 64])
    return _serialise([node], given, [numpy_helper.from_array(array, name) for name, array in constants.items()])


def _serialise(nodes: list[NodeProto], given: ValueInfoProto, constants: list[TensorProto]) -> bytes:
    result = helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "zsdc", [given], [result], constants)
    operators = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(graph, ir_version=10, opset_imports=operators).SerializeToString())


def _balance(samples: Floats, matrix: Floats) -> tuple[Floats, Floats]:
    """A centre and a spread for each channel."""
    low, high = samples.min(0), samples.max(0)
    return (low + high) / 2, _spread(high - low, matrix, 0.5)


def _spread(reach: Floats, matrix: Floats, share: float) -> Floats:
    """What to divide each channel by, to move a `share` of its unevenness to the weights that read it."""
    # A channel that is quiet in the samples may not be in real text, so none counts as below the median.
    reach, weight = (np.maximum(sizes, max(np.median(sizes), 1e-6)) for sizes in (reach, matrix.std(1)))
    spread: Floats = reach**share / weight ** (1 - share)
    return spread / float(np.median(spread))


def _distance_buckets(length: int) -> Ints:
    """Sixteen for each direction: one each for distances below 8, then ever wider up to 128."""
    offsets = np.arange(length) - np.arange(length)[:, None]
    distances = np.abs(offsets)
    far = np.minimum(8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(int), 15)
    buckets: Ints = np.where(distances < 8, distances, far) + 16 * (offsets > 0)
    return buckets
