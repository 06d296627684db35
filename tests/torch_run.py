"""Writes PyTorch memory snapshots: a small caching allocator, and a training script that uses it."""

import pickle

from script import MIB

BASE = 0x7F00_0000_0000
LIBRARY = "/env/site-packages/torch/"


def frame(file, line, name):
    return {"filename": file, "line": line, "name": name}


NATIVE = [frame("??", 0, f"at::native::step{number}") for number in range(24)]
MAIN = frame("/work/train.py", 90, "<module>")


def stack(line, name="train", *inner):
    return [*NATIVE, *inner, frame("/work/train.py", line, name), MAIN]


class Device:
    """It keeps what is alive, so that a test can ask it for the right figures at any time."""

    def __init__(self, number=0, times=True):
        self.number, self.times = number, times
        self.events, self.tensors, self.segments, self.pages = [], {}, {}, set()
        self.top, self.private, self.pending = BASE, set(), set()

    def log(self, action, frames=(), **fields):
        clock = {"time_us": 1_700_000_000_000_000 + len(self.events) // 2 * 10} if self.times else {}
        self.events.append({"action": action, **fields, "stream": 0, "frames": list(frames), **clock})

    def reserve(self, size, private=False):
        address, self.top = self.top, self.top + size + 2 * MIB
        if private:
            self.private.add(address)
        self.segments[address] = size
        self.log("segment_alloc", addr=address, size=size)
        return address

    def release(self, address, frames=()):
        self.log("segment_free", frames, addr=address, size=self.segments.pop(address))

    def map(self, first, count, unmap=False):
        """Pages of 2 MiB in one expandable segment."""
        self.pages ^= set(range(first, first + count))
        self.log("segment_unmap" if unmap else "segment_map", addr=self.page(first), size=count * 2 * MIB)

    @staticmethod
    def page(number):
        return BASE // 2 + number * 2 * MIB

    def alloc(self, address, size, frames=()):
        self.tensors[address] = size, frames
        self.log("alloc", frames, addr=address, size=size)
        return address

    def request_free(self, address, frames=()):
        self.pending.add(address)
        self.log("free_requested", frames, addr=address, size=self.tensors[address][0])

    def free(self, address, frames=None):
        """Without `frames`, a free repeats its allocation's stack, as under context="alloc"."""
        frames = self.tensors[address][1] if frames is None else frames
        if address not in self.pending:
            self.request_free(address, frames)
        self.pending.remove(address)
        self.log("free_completed", frames, addr=address, size=self.tensors.pop(address)[0])

    def runs(self):
        for first in sorted(page for page in self.pages if page - 1 not in self.pages):
            end = next(page for page in range(first, first + len(self.pages) + 1) if page not in self.pages)
            yield self.page(first), (end - first) * 2 * MIB

    def figures(self):
        sizes = [*self.segments.values(), *(size for _, size in self.runs())]
        return {"allocations": len(sizes), "virtual_bytes": sum(sizes), "resources": len(self.tensors),
                "bound_bytes": sum(size for size, _ in self.tensors.values())}

    def list_segments(self):
        for start, length in [*self.segments.items(), *self.runs()]:
            blocks, at = [], start
            for address in [*sorted(a for a in self.tensors if start <= a < start + length), start + length]:
                if address > at:
                    blocks.append({"address": at, "size": address - at, "requested_size": 7,
                                   "state": "inactive", "frames": []})
                if address < start + length:
                    size, frames = self.tensors[address]
                    at = address + -(-size // 512) * 512
                    state = "active_pending_free" if address in self.pending else "active_allocated"
                    blocks.append({"address": address, "size": at - address, "requested_size": size,
                                   "state": state, "frames": list(frames)})
            yield {"device": self.number, "address": start, "total_size": length, "stream": 0,
                   "segment_type": "large", "segment_pool_id": (int(start in self.private), 0),
                   "is_expandable": start < BASE, "blocks": blocks}


def snapshot(*devices, keep=0, **more):
    """With `keep`, only that many of the latest events."""
    events = {device.number: device.events[-keep:] for device in devices}
    return {"segments": [segment for device in devices for segment in device.list_segments()],
            "device_traces": [events.get(number, []) for number in range(max(events) + 1)], **more}


def write(path, content, protocol=4):
    with path.open("wb") as file:
        pickle.dump(content, file, protocol)
    return path


def train(device, steps, layers=6, leaks=False, stop_inside=False):
    """Weights, then steps with activations, gradients and optimizer state. Line 44 makes each loss."""
    arena = device.reserve((8 * layers + steps * leaks + 16) * MIB)
    spare = [arena + number * MIB for number in range(8 * layers + steps * leaks + 16)][::-1]
    call = frame(LIBRARY + "nn/modules/module.py", 1747, "_call_impl")
    weight, batch, loss = stack(10, "build", frame("/work/model.py", 5, "__init__")), stack(40), stack(44)
    activation = stack(42, "train", frame("/work/model.py", 20, "forward"), call)
    state = stack(48, "train", frame(LIBRARY + "optim/adam.py", 174, "_init_group"))

    def make(frames, count=1):
        return [device.alloc(spare.pop(), MIB, frames) for _ in range(count)]

    def drop(addresses):
        for address in addresses:
            device.free(address)
            spare.append(address)

    make(weight, layers)
    for step in range(steps):
        passing = make(batch) + make(activation, 3 * layers)
        if stop_inside and step == steps - 1:
            break
        result = make(loss)
        gradients = make(NATIVE, layers)
        drop(passing)
        make(state, 2 * layers * (step == 0))
        drop(gradients + result * (not leaks))
    return device


CALL = frame(LIBRARY + "nn/modules/module.py", 1747, "_call_impl")
ENGINE = frame("??", 0, "torch::autograd::Engine::evaluate_function(std::shared_ptr<GraphTask>&)")
STEP = frame(LIBRARY + "optim/optimizer.py", 487, "wrapper")


class Script:
    """A script that trains or calls a model, with the stacks that PyTorch records.

    Each of a model's layers has a weight of `unit` bytes, and saves three tensors of that size.
    """

    def __init__(self, layers=6, unit=MIB, native=True, number=0):
        self.device, self.layers, self.unit, self.native = Device(number), layers, unit, native
        self.spare, self.state, self.gradients = [], [], []
        self.make(layers, self.line(10, frame(LIBRARY + "nn/modules/module.py", 1326, "convert")))

    @staticmethod
    def line(number, *inner):
        return [*inner, frame("/work/train.py", number, "train"), MAIN]

    def in_model(self, line, *inner):
        return self.line(42, *inner, frame("/work/model.py", line, "forward"), CALL)

    def in_layer(self, line):
        return self.in_model(61, frame("/work/model.py", line, "forward"), CALL)

    def in_backward(self, node):
        own = frame("??", 0, f"torch::autograd::generated::{node}::apply(std::vector<at::Tensor>&&)")
        return [NATIVE[0], own, ENGINE] if self.native else []

    def make(self, count, frames):
        self.spare += [self.device.reserve(self.unit) for _ in range(count - len(self.spare))]
        return [self.device.alloc(self.spare.pop(), self.unit, frames) for _ in range(count)]

    def drop(self, addresses, frames):
        while addresses:
            self.spare.append(addresses.pop())
            self.device.free(self.spare[-1], frames)

    def forward(self, saves=True):
        """Returns what it saved for the backward pass, and its output."""
        saved = self.make(1, self.in_model(60))
        for _ in range(self.layers):
            for line in 20, 21, 22:
                scratch = self.make(1, self.in_layer(line))
                made = self.make(1, self.in_layer(line))
                self.drop(scratch + ([] if saves else [saved.pop()]), self.in_layer(line))
                saved += made
        output = self.make(1, self.in_model(62))
        self.drop([] if saves else saved, self.in_model(62))
        return saved, output

    def backward(self, saved):
        accumulates = bool(self.gradients)
        for _ in range(self.layers):
            passing = self.make(1, self.in_backward("GeluBackward0"))
            (passing if accumulates else self.gradients).extend(self.make(1, self.in_backward("MmBackward0")))
            self.drop(passing + [saved.pop() for _ in range(3)], self.in_backward("MmBackward0"))
        self.drop(saved, self.in_backward("EmbeddingBackward0"))

    def adam(self):
        if not self.state:
            self.state = self.make(
                2 * self.layers, self.line(48, frame(LIBRARY + "optim/adam.py", 174, "_init_group"), STEP))
        inside = self.line(48, frame(LIBRARY + "optim/adam.py", 600, "_multi_tensor_adam"), STEP)
        self.drop(self.make(self.layers, inside), inside)

    def train(self, steps, adam=True, passes=1, keeps_graph=False, flushes=False):
        for _ in range(steps):
            for _ in range(passes):
                saved, output = self.forward()
                self.backward(saved)
                self.drop(output, self.line(44))
            if adam:
                self.adam()
            self.drop(self.gradients, self.line(49, frame(LIBRARY + "optim/optimizer.py", 900, "zero_grad")))
            if keeps_graph:
                self.forward()
            while flushes and self.spare:
                self.device.release(
                    self.spare.pop(), self.line(50, frame(LIBRARY + "cuda/memory.py", 218, "empty_cache")))
        return self.device
