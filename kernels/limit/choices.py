"""The decisions of one board: the opponent's carry reach down, and the hero's carry value up.

`reach` and `value` are rows `stride` apart. `weights` is regrets while learning, and otherwise the
average strategy; either way an action is played in proportion to its positive weight.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernels.jit import kernel
from kernels.simd import LANES, greater, load, splat_like, store, where

Floats = NDArray[np.floating[Any]]

LEARN, RESPOND, PLAY = range(3)

# Adding and taking away this much turns a dwindling regret into 0 before it is a slow denormal.
_DUST = 1e-25


@kernel
def _positive(vector: Any, zero: Any) -> Any:
    return where(greater(vector, zero), vector, zero)


@kernel
def _shares(weights: Floats, at: int, width: int, actions: int) -> Any:
    """What to add to each positive weight, so that all zeros play alike; and the total then."""
    zero = splat_like(0, weights)
    total = zero
    for action in range(actions):
        total = total + _positive(load(weights, at + action * width), zero)
    pad = where(greater(total, zero), zero, splat_like(1, weights))
    return pad, total + pad * splat_like(actions, weights)


@kernel
def spread_reach(
    choices: Any, weights: Floats, average: Floats, offset: int, width: int,
    reach: Floats, stride: int, importance: float,
) -> None:  # fmt: skip
    """With any `importance`, this iteration's play also joins the opponent's average."""
    zero, scale = splat_like(0, reach), splat_like(importance, reach)
    for choice in choices:
        actions, first = int(choice.actions), int(choice.first_edge)
        source = int(choice.row) * stride
        for lane in range(0, width, LANES):
            at = offset + first * width + lane
            pad, total = _shares(weights, at, width, actions)
            unit = load(reach, source + lane) / total
            for action in range(actions):
                here = at + action * width
                onward = (_positive(load(weights, here), zero) + pad) * unit
                store(reach, (first + action + 1) * stride + lane, onward)
                if importance:
                    store(average, here, load(average, here) + scale * onward)


@kernel
def gather_value(
    choices: Any, weights: Floats, offset: int, width: int,
    value: Floats, stride: int, mode: int, keep_gain: float, keep_loss: float,
) -> None:  # fmt: skip
    """While learning, old regrets are discounted by `keep_gain` or `keep_loss` first."""
    zero, dust = splat_like(0, value), splat_like(_DUST, value)
    gain, loss = splat_like(keep_gain, value), splat_like(keep_loss, value)
    for choice in choices:
        actions, first = int(choice.actions), int(choice.first_edge)
        target = int(choice.row) * stride
        for lane in range(0, width, LANES):
            at, values = offset + first * width + lane, (first + 1) * stride + lane
            if mode == RESPOND:
                worth = load(value, values)
                for action in range(1, actions):
                    other = load(value, values + action * stride)
                    worth = where(greater(other, worth), other, worth)
            else:
                pad, total = _shares(weights, at, width, actions)
                worth = zero
                for action in range(actions):
                    share = _positive(load(weights, at + action * width), zero) + pad
                    worth = worth + share * load(value, values + action * stride)
                worth = worth / total
            store(value, target + lane, load(value, target + lane) + worth)
            if mode == LEARN:
                for action in range(actions):
                    old = load(weights, at + action * width)
                    kept = old * where(greater(old, zero), gain, loss) + dust - dust
                    regret = load(value, values + action * stride) - worth
                    store(weights, at + action * width, kept + regret)
