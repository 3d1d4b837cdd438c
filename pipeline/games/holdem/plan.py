"""One shard for each starting hand, and on request one for each start's flops or turns."""

from dataclasses import dataclass
from math import comb

from kernels.holdem import FLOP, TURN
from pipeline.game import Plan, Shard, Stage
from pipeline.games.holdem.classes import hands, starts
from pipeline.games.holdem.spec import Spec
from pipeline.games.holdem.stakes import Stakes

STREETS = {"flop": FLOP, "turn": TURN}

_WORKER_BYTES = 350_000_000
_BYTES_A_START = 4_000
_BYTES_A_BOARD = 24  # in its shard, and again in the table
_BOARDS_A_START = 6_000  # cost as much to write as one start does to solve


@dataclass(frozen=True)
class CountOutcomes:
    hand: str
    dealer_seen: bool
    stakes: Stakes


@dataclass(frozen=True)
class ListBoards:
    hand: str
    seen: int | None
    street: str
    stakes: Stakes


def plan(spec: Spec) -> Plan:
    stakes, dealer_seen = Stakes.of(spec.rules), bool(spec.seen.dealer)
    counting = [
        Shard(name, CountOutcomes(name, dealer_seen, stakes), work=len(starts(hand, dealer_seen)))
        for name, hand in hands().items()
    ]
    stages = [Stage("hands", counting)]
    disk = _BYTES_A_START * sum(shard.work for shard in counting)
    for street in strategy_streets(spec):
        stages.append(Stage(street, board_shards(spec, street)))
        disk += _BYTES_A_BOARD * _BOARDS_A_START * sum(shard.work for shard in stages[-1].shards)
    return Plan(stages, _WORKER_BYTES, int(disk))


def strategy_streets(spec: Spec) -> list[str]:
    return [street for street in STREETS if street in spec.output.strategy]


def board_shards(spec: Spec, street: str) -> list[Shard]:
    stakes, shards = Stakes.of(spec.rules), []
    for name, hand in hands().items():
        if name in (spec.output.hands or hands()):
            for start in starts(hand, bool(spec.seen.dealer)):
                # A start with more copies has less symmetry left for the board.
                boards = comb(50, STREETS[street]) * start.copies / 24
                label = " ".join(filter(None, [street, name, start.dealer_card]))
                task = ListBoards(name, start.seen, street, stakes)
                shards.append(Shard(label, task, work=boards / _BOARDS_A_START))
    return shards
