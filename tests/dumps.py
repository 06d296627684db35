"""Small dumps of the Vulkan and Direct3D 12 Memory Allocators."""

from script import MIB


def block(*entries, size=8 * MIB):
    offset, placed = 0, []
    for entry in entries:
        placed.append({"Offset": offset, **entry})
        offset += entry["Size"]
    return {"TotalBytes": size, "Suballocations": [
        *placed, {"Offset": offset, "Type": "FREE", "Size": size - offset}]}


def total(blocks, block_bytes, entries, entry_bytes):
    return {"BlockCount": blocks, "BlockBytes": block_bytes, "AllocationCount": entries,
            "AllocationBytes": entry_bytes}


def vma3(sky=2 * MIB, usage=MIB):
    pool = {"Blocks": {"3": block({"Type": "IMAGE_OPTIMAL", "Size": sky, "Usage": 4, "Name": "Größe/sky"},
                                  {"Type": "BUFFER", "Size": MIB, "Usage": 0x100000})},
            "DedicatedAllocations": [{"Type": "IMAGE_OPTIMAL", "Size": 5 * MIB, "Usage": 0x14,
                                      "Name": "hdr"}]}
    return {
        "General": {"API": "Vulkan", "GPU": "Card"}, "Total": total(3, 21 * MIB, 4, sky + 7 * MIB),
        "MemoryInfo": {
            "Heap 0": {"Size": 1 << 34, "MemoryPools": {"Type 1": {"Flags": ["HOST_VISIBLE", 64]}}},
            "Heap 1": {"Size": 1 << 33, "Budget": {"BudgetBytes": 1 << 32, "UsageBytes": usage},
                       "MemoryPools": {"Type 0": {"Flags": ["DEVICE_LOCAL"]}}}},
        "DefaultPools": {"Type 0": pool},
        "CustomPools": {"Type 1": [{"Name": "0 - uploads", "Blocks": {"0": block({"Size": MIB})}}]}}


def vma2():
    entries = [{"Type": "BUFFER", "Size": MIB, "UserData": data} for data in ("mesh", "000001F2A4B3C4D0")]
    return {"Total": {"Blocks": 2, "Allocations": 2, "UsedBytes": 2 * MIB, "UnusedBytes": 7 * MIB},
            "Heap 0": {"Size": 1 << 30, "Type 0": {"Flags": ["DEVICE_LOCAL", "HOST_VISIBLE"]}},
            "DedicatedAllocations": {"Type 0": entries[:1]},
            "Pools": {"0": {"MemoryTypeIndex": 0, "Name": "rings", "Blocks": {"0": block(entries[1])}}}}


def d3d12ma():
    dedicated = [{"Type": "TEXTURE2D", "Size": MIB, "Usage": 2, "Name": "\u6a39"}]
    return {"General": {"API": "Direct3D 12", "GPU": "Card", "DedicatedVideoMemory": 1 << 33},
            "Total": total(1, MIB, 1, MIB), "MemoryInfo": {},
            "DefaultPools": {f"DEFAULT - {kind}": {"Blocks": {}, "DedicatedAllocations": dedicated}
                             for kind in ("Buffers", "Textures", "Textures RT/DS")}}
