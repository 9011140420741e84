"""Chooses the device that a network runs on, and explains its failures."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from engine.errors import UserError

_SMALL = 10_000_000  # parameters


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        without_cuda = "mps" if torch.backends.mps.is_available() else "cpu"
        return torch.device("cuda" if torch.cuda.is_available() else without_cuda)
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda", "mps"):
        raise UserError(f"There is no device '{name}'. Use auto, cpu, cuda, cuda:N or mps.")
    if device.type == "cuda" and (device.index or 0) >= (count := torch.cuda.device_count()):
        cause = f"PyTorch finds {count} CUDA GPUs here"
        if torch.version.cuda is None:
            cause = f"the installed PyTorch ({torch.__version__}) was built without CUDA"
        raise UserError(
            f"Device '{name}' cannot be used: {cause}. Use --device cpu, or install a CUDA build "
            "of PyTorch on a machine where `nvidia-smi` shows the GPU."
        )
    if device.type == "mps" and not torch.backends.mps.is_available():
        raise UserError("Device 'mps' cannot be used: there is no Apple GPU. Use --device cpu.")
    return device


def choose_own_device(name: str) -> torch.device:
    """For our own networks. They have never run on Apple's GPU, so that is used only when it is named."""
    device = choose_device(name)
    return torch.device("cpu") if name == "auto" and device.type == "mps" else device


@contextmanager
def memory_advice(device: torch.device, advice: str) -> Iterator[None]:
    """Turn running out of memory into a message that says what to do."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On the CPU, PyTorch raises a plain RuntimeError.
        signs = ("allocate memory", "not enough memory", "out of memory", "bad_alloc")
        if isinstance(error, RuntimeError) and not any(sign in str(error) for sign in signs):
            raise
        raise UserError(f"Out of memory on {device}. {advice}") from error


@contextmanager
def fitting_threads(network: torch.nn.Module) -> Iterator[None]:
    """A small network's steps are too short to share: on a busy machine two threads take twice as long as one."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1 if sum(map(torch.numel, network.parameters())) < _SMALL else usual)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
