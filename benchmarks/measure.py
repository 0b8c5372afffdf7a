"""Building programs, and comparing two things by running them back to back."""
import os
import shutil
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNTIME = f"-I{HERE.parent}/runtime/include"

Figures = dict[str, float]


@dataclass(frozen=True)
class Builder:
    tool: Path
    compiler: str
    work: Path
    defines: tuple[str, ...] = ()

    def native(self, *sources: str) -> Path:
        return self._link("native", [HERE / source for source in sources], "-DNATIVE")

    def lowered(self, *sources: str, options: tuple[str, ...] = ()) -> Path:
        """Lowers copies, so that each file finds the lowered headers beside it."""
        folder = self.work / "lowered"
        shutil.copytree(HERE, folder, dirs_exist_ok=True)
        for source in sources:
            subprocess.run([self.tool, HERE / source, *options, "-o", folder / source, "--",
                            "-std=c++20", *self.defines], check=True)
        return self._link("lowered", [folder / source for source in sources
                                      if source.endswith(".cpp")], RUNTIME)

    def _link(self, kind: str, sources: list[Path], flag: str) -> Path:
        program = self.work / f"{sources[0].stem}-{kind}-{Path(self.compiler).name}"
        subprocess.run([self.compiler, "-std=c++20", "-O2", "-pthread", flag, *self.defines,
                        *sources, "-o", program], check=True)
        return program


def printed_by(*command: str | Path) -> Figures:
    """The `name value unit` lines of a benchmark program."""
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return {name: float(value) for name, value, _ in map(str.split, output.splitlines())}


def cost_of(*command: str | Path) -> Figures:
    """The processor time and the peak memory of a command."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"time": usage.ru_utime + usage.ru_stime, "memory": usage.ru_maxrss}


def median_ratios(ours: Callable[[], Figures], theirs: Callable[[], Figures],
                  pairs: int) -> Figures:
    """The median of the ratios within each pair, which a busy neighbour disturbs least."""
    runs = [(ours(), theirs()) for _ in range(pairs)]
    return {name: statistics.median(mine[name] / peer[name] for mine, peer in runs)
            for name in runs[0][0]}
