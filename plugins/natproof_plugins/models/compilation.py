"""Writes an encoder's int8 graph to a file. Run as a module, with FOLDER OUTPUT LAYER…"""

import json
import sys
from pathlib import Path

from safetensors import safe_open

from natproof.toolkit import replacing
from natproof_plugins.models.graph import compile_encoder


def main(folder: Path, output: Path, layers: list[int]) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with safe_open(folder / "model.safetensors", "np") as file:
        names = {name.removeprefix("deberta."): name for name in file.keys()}  # noqa: SIM118
        model = compile_encoder(config, lambda name: file.get_tensor(names[name]), layers)
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as draft:
        draft.write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [int(layer) for layer in sys.argv[3:]])
