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
        self.top = BASE

    def log(self, action, frames=(), **fields):
        clock = {"time_us": 1_700_000_000_000_000 + len(self.events) // 2 * 10} if self.times else {}
        self.events.append({"action": action, **fields, "stream": 0, "frames": list(frames), **clock})

    def reserve(self, size):
        address, self.top = self.top, self.top + size + 2 * MIB
        self.segments[address] = size
        self.log("segment_alloc", addr=address, size=size)
        return address

    def release(self, address):
        self.log("segment_free", addr=address, size=self.segments.pop(address))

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

    def free(self, address):
        size, frames = self.tensors.pop(address)
        self.log("free_requested", frames, addr=address, size=size)
        self.log("free_completed", frames, addr=address, size=size)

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
                    blocks.append({"address": address, "size": at - address, "requested_size": size,
                                   "state": "active_allocated", "frames": list(frames)})
            yield {"device": self.number, "address": start, "total_size": length, "stream": 0,
                   "segment_type": "large", "segment_pool_id": (0, 0), "is_expandable": start < BASE,
                   "blocks": blocks}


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
