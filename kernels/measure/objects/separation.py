"""Divides a board into objects and a remainder.

Nearly every clump is an object that has been seen before. The others are tried together with
their close neighbors, as a pulsar's quarters must be, and then with all that they meet in a period.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress

import numpy as np

from ...grid import Mask
from ...world import World
from .catalog import WATCHED_STEPS, Catalog, Constellation, Finding, Kind, catalog_for
from .clumps import Clumps, Group
from .outlook import Outlook
from .returns import first_returns
from .shapes import point
from .trails import may_repeat, trails_of


def findings_in(world: World) -> Iterator[Finding]:
    """Every live cell is in exactly one of them."""
    catalog = catalog_for(world.family, world.rules)
    if not world.population:
        return iter(())
    if not catalog.rule.keeps_space_empty:
        return iter([("background", world.population)])
    return _Separation(world, catalog).findings()


class _Separation:
    def __init__(self, world: World, catalog: Catalog) -> None:
        self.catalog, self.outlook = catalog, Outlook(world)
        self.clumps = Clumps(self.outlook)
        self.trails = trails_of(self.clumps)
        self.known = catalog.trails_on(world.grid)
        self.found = list(map(self.known.get, self.trails))
        """Each clump's findings, or None while it is unexplained."""
        self.leaders: dict[int, int] = {}
        """Of clumps that were explained together, the one that holds the findings of all."""

    def findings(self) -> Iterator[Finding]:
        if None in self.found:
            self._try_singly()
        if None in self.found:
            near = self._surroundings()
            if groups := self._try_regions(near):
                self._try_whole_periods(groups, near)
        return chain.from_iterable(filter(None, self.found))

    def _try_singly(self) -> None:
        hopeful = may_repeat(self.clumps, self._lacking())
        fresh = {self.trails[clump]: [clump] for clump in hopeful}
        confirmed = {
            trail: constellation.findings
            for trail, constellation in zip(fresh, self._confirmed([*fresh.values()]), strict=True)
            if constellation and constellation.cycle.period <= WATCHED_STEPS
        }
        self.known |= confirmed
        self.found = list(map(confirmed.get, self.trails, self.found))

    def _surroundings(self) -> Mask:
        """The clumps, with the unexplained ones widened to touch all that can affect them."""
        mask = self.clumps.mask(self._lacking())
        for _ in range(2 * self.catalog.rule.radius - 1):
            mask = self.outlook.grid.widen(mask)
        return mask | self.outlook.envelope(WATCHED_STEPS)

    def _try_regions(self, mask: Mask) -> list[Group]:
        """Try each region's unexplained clumps, then with more and more of its other clumps.

        Returns the regions that are still unexplained.
        """
        groups = self._unexplained_regions(mask)
        tried: dict[int, int] = {}
        for helpers in (self._unexplained, self._in_place, list):
            wider = {g[0]: each for g in groups if len(each := helpers(g)) > tried.get(g[0], 0)}
            self._try([*wider.values()])
            tried |= {first: len(each) for first, each in wider.items()}
            groups = [group for group in groups if self._unexplained(group)]
        return groups

    def _unexplained_regions(self, mask: Mask) -> list[Group]:
        regions = self.clumps.regions_in(mask).tolist()
        members: dict[int, Group] = {regions[clump]: [] for clump in self._lacking()}
        for clump, region in enumerate(regions):
            if region in members:
                members[region].append(clump)
        return [*members.values()]

    def _lacking(self) -> Group:
        return [clump for clump, findings in enumerate(self.found) if findings is None]

    def _try_whole_periods(self, groups: list[Group], near: Mask) -> None:
        """Join what repeats in place to all that it meets, and give a reason for what is left."""
        sizes = [self.clumps.sizes[group].sum() for group in groups]
        periods = first_returns(self.outlook, self.clumps.places_of([*chain(*groups)]), sizes)
        if slow := {group[0]: group for group in compress(groups, periods > WATCHED_STEPS)}:
            met = self.outlook.grid.widen(self.outlook.envelope(int(periods.max())))
            for region in self._try_regions(near | met):
                if movers := [slow[clump] for clump in region if clump in slow]:
                    self._give_up_fixtures(region, self._support(movers[0]))
        for group, period in zip(groups, periods, strict=True):
            if self._unexplained(group):
                self._give_up(group, self._support(group) if period else "active")

    def _support(self, group: Group) -> str:
        """Why a group that repeats here does not repeat alone."""
        if self.clumps.meet_edge(group, self.catalog.rule.radius):
            return "edge"
        if self.clumps.population(group) and not self.clumps.shape(group):
            return "large"
        return self.catalog.rule.far_cause or "active"

    def _give_up_fixtures(self, region: Group, reason: str) -> None:
        """Take back what stays in place beside something that repeats, such as a gun's blocks."""
        for clump in self._in_place(region):
            if found := self.found[clump]:
                self.found[clump] = ((reason, sum(cells for _, cells in found)),)

    def _give_up(self, group: Group, reason: str) -> None:
        self._assign(group, ((reason, self.clumps.population(group)),))

    def _unexplained(self, group: Group) -> Group:
        return [clump for clump in group if self.found[clump] is None]

    def _in_place(self, group: Group) -> Group:
        findings = (self.found[self.leaders.get(clump, clump)] or () for clump in group)
        return list(compress(group, (not any(map(_flies, each)) for each in findings)))

    def _try(self, groups: list[Group]) -> None:
        for group, constellation in zip(groups, self._confirmed(groups), strict=True):
            if constellation:
                self._assign(group, constellation.findings)

    def _assign(self, group: Group, findings: tuple[Finding, ...]) -> None:
        for clump in group:
            self.found[clump] = findings if clump == group[0] else ()
            self.leaders[clump] = group[0]

    def _confirmed(self, groups: Sequence[Group]) -> list[Constellation | None]:
        """What each group is when alone, provided that it does the same in this world."""
        candidates, probes = {}, []
        for index, shape in enumerate(map(self.clumps.shape, groups)):
            if shape and (constellation := self.catalog.identify(shape)):
                candidates[index] = constellation
                x, y = point(min(shape))
                probes.append(constellation.probes + np.array([[0], [x], [y], [0]]))
        shown = dict(zip(candidates, self.outlook.shows(probes), strict=True))
        return [candidates[index] if shown.get(index) else None for index in range(len(groups))]


def _flies(finding: Finding) -> bool:
    kind, _ = finding
    return isinstance(kind, Kind) and any(kind.displacement)
