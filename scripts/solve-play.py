#!/usr/bin/env python3
"""Solves two-doors, tides and elements of tests/data/play exactly, for its expected.json.

A game gives, for a state, each usable power as a list with one entry for each target. An entry is
the chances of what follows: another state, or 1 for a win and 0 for a loss.
"""
import functools
import itertools
import json


def die(sides, plus=0):
    return [(1 / sides, face + plus) for face in range(1, sides + 1)]


def two_doors(state=(0, 20, 6, 15)):
    fight, hp, mp, foe = state

    def after(hp, mp, damage):
        for p, dealt in damage:
            if dealt >= foe:
                yield p, 1 if fight else (1, hp, mp, 25)
                continue
            for q, taken in die(6, 2) if fight else die(3):
                yield p * q, 0 if taken >= hp else (fight, hp - taken, mp, foe - dealt)

    powers = [(0, hp, die(4, 1)), (2, hp, die(6, 5)), (1, min(20, hp + 6), [(1, 0)])]
    return [[after(hp, mp - cost, damage)] for cost, hp, damage in powers if cost <= mp]


def tides(state=(1, 20, 0, 48)):
    phase, hp, ready, foe = state

    def after(ready, braced, damage):
        for p, dealt in damage:
            if dealt >= foe:
                yield p, 1
                continue
            for q, taken in die(3) if phase else [(1, 1)] if braced else die(6, 6):
                yield p * q, 0 if taken >= hp else ((phase + 1) % 3, hp - taken, ready, foe - dealt)

    spear = [(p, roll * (1 + ready) * (1 + (phase == 1))) for p, roll in die(4, 1)]
    return [[after(0, False, spear)], [after(1, False, [(1, 0)])], [after(ready, True, [(1, 0)])]]


def elements(state=(22, 1, (16, 9, 14))):
    hp, storms, foes = state
    standing = [at for at in range(3) if foes[at]]

    def after(storms, blows):
        for p, struck, dealt in blows:
            left = tuple(max(0, it - dealt * (at in struck)) for at, it in enumerate(foes))
            mights = [might for might, it in zip((2, 5, 3), left) if it]
            for hits in itertools.product((0, 1), repeat=len(mights)):
                q = 0.7 ** sum(hits) * 0.3 ** (len(hits) - sum(hits))
                taken = sum(might * hit for might, hit in zip(mights, hits))
                yield p * q, 1 if not mights else 0 if taken >= hp else (hp - taken, storms, left)

    def bolt(weak):
        return [after(storms, [(p, [b], it * (1 + (b == weak))) for p, it in die(3, 2)]) for b in standing]

    wild = [(p / len(standing), [b], it) for b in standing for p, it in die(3, 5)]
    return [bolt(2), bolt(1), [after(storms, wild)]] + storms * [[after(0, [(1, standing, 3)])]]


def solve(game, choose):
    @functools.cache
    def worth(state):
        if state in (0, 1):
            return state
        powers = game() if state is None else game(state)
        return choose([choose([sum(p * worth(it) for p, it in move) for move in power]) for power in powers])

    return round(worth(None), 7)


for game in two_doors, tides, elements:
    scores = {"best": solve(game, max), "random": solve(game, lambda all: sum(all) / len(all))}
    print(json.dumps({game.__name__.replace("_", "-"): scores}))
