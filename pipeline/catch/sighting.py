"""Throws are sighted in the picture alone. `size` is always the recording's upright width and height."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property

import numpy as np

from pipeline.catch import body
from pipeline.catch.aftermath import AFTERMATH_S, aftermath
from pipeline.catch.arrivals import Arrival, find_arrivals
from pipeline.catch.rallies import first_arrivals
from pipeline.catch.reach import body_height, receiver_of
from pipeline.catch.receivers import in_area, with_confirmed
from pipeline.catch.throws import Hints, Throw
from pipeline.media.index import Source, frame_showing
from pipeline.progress import Progress
from pipeline.vision.flights import Flight, find_flights
from pipeline.vision.following import follow_person
from pipeline.vision.scene import Scene, watch
from pipeline.vision.tracks import Box, Point, Track

_APPROACH_S = 1.0  # a throw is described from so long before its key frame
_SAME_THROW_S = 0.2
_LONGEST_FLIGHT_S = 2.0
_CLICK_SIZES, _CLICK_SLACK_PX = 1.0, 6  # a click may miss the ball's centre by its size and so many pixels
_LONGEST_EXTENSION = 6  # pictures; a flight that ended longer before a click does not lead to it


class Sight:
    """A sight holds what was seen in a stretch of a recording, and answers in its frames and upright pixels."""

    def __init__(self, scene: Scene, hints: Hints) -> None:
        self._scene, self._area = scene, hints.receiver_area
        self._flights = find_flights(scene)
        self._starts = [flight.numbers[0] for flight in self._flights]
        arrivals = [arrival for flight in self._flights for arrival in find_arrivals(scene, flight)]
        if hints.receiver_area:
            arrivals = in_area(scene, arrivals, hints.receiver_area)
        self._arrivals, self._confirmed = with_confirmed(scene, arrivals, hints.confirmed)

    @cached_property
    def throws(self) -> list[Throw]:
        """Return the candidates in order of time, without bobbles and tosses back. Weak ones need a sound."""
        firsts = first_arrivals(self._scene, self._arrivals, self._confirmed)
        return [self._described(arrival) for arrival in firsts]

    @property
    def cuts(self) -> list[int]:
        """Return the first frame of each shot but the first."""
        return [self._scene.moments[shot.start].frame for shot in self._scene.shots[1:]]

    def people_at(self, frame: int) -> list[Box]:
        scene = self._scene
        return [box.moved(scene.to_upright) for box in scene.people_at(scene.number_showing(frame))]

    def throw_at(self, frame: int) -> Throw:
        """Describe the throw whose key frame is known. Its strength is what the picture alone gives it."""
        scene, number = self._scene, self._scene.number_showing(frame)
        time_s = scene.moments[number].time_s
        near = [each for each in self._arrivals if abs(scene.moments[each.number].time_s - time_s) <= _SAME_THROW_S]
        if arrival := max(near, key=lambda each: each.strength, default=None):
            throw = self._described(arrival)
            return replace(throw, frame=frame, place=throw.flights[0].box_at(frame).centre)
        return self._unseen(frame, number)

    def throw_through(self, frame: int, ball: Point) -> Throw:
        """Return the throw of the ball that a person pointed out, which may be anywhere along its flight."""
        scene, number = self._scene, self._scene.number_showing(frame)
        place = np.array(scene.scaled(ball))
        misses = {flight: _miss(scene, flight, number, place) for flight in self._flights}
        flight = min((each for each in misses if misses[each] <= 1), key=misses.__getitem__, default=None)
        clicked = flight.through(number, place) if flight else Flight.of_one(number, place)
        ahead = [each for each in find_arrivals(scene, clicked) if each.number >= number]
        arrival = max(ahead, key=lambda each: each.strength, default=None)
        if arrival is None:  # the flight was lost from sight, or the click is on the ball in the hands
            approach = clicked[: clicked.numbers.index(number) + 1]
            person, _ = receiver_of(scene.people_at(number), Point(*place))
            arrival = Arrival(approach, clicked, person, is_touch=person is not None, strength=1)
        throw = self._described(replace(arrival, strength=1))
        return replace(throw, frame=frame, place=ball) if arrival.number == number else throw

    def _described(self, arrival: Arrival) -> Throw:
        scene, number = self._scene, arrival.number
        throw = Throw(
            scene.moments[number].frame,
            round(arrival.strength, 3),
            scene.upright(arrival.place),
            flights=(self._ball_track(arrival.approach),),
        )
        if arrival.person is None:
            return throw
        athlete = follow_person(scene, number, arrival.person, _APPROACH_S, AFTERMATH_S)
        rest = arrival.flight[len(arrival.approach) :]
        after = aftermath(scene, number, athlete, [rest, *self._flights_after(number)], arrival.is_touch)
        return replace(
            throw,
            flights=throw.flights + tuple(map(self._ball_track, after.flights)),
            athlete=self._upright(athlete),
            fate=after.fate,
            quadrant=body.quadrant(scene, arrival.approach, athlete),
            movements=body.movements(scene, number, athlete),
        )

    def _unseen(self, frame: int, number: int) -> Throw:
        """Without a ball to go by, the athlete is the largest person in view or in the receiver's area."""
        scene, people = self._scene, self._scene.people_at(number)
        if area := self._area:
            people = [person for person in people if area.distance_to(scene.upright(person.centre)) == 0]
        if not people:
            return Throw(frame, strength=0)
        athlete = follow_person(scene, number, max(people, key=body_height), _APPROACH_S, AFTERMATH_S)
        after = aftermath(scene, number, athlete, self._flights_after(number), is_touch=False)
        return Throw(
            frame,
            strength=0,
            flights=tuple(map(self._ball_track, after.flights)),
            athlete=self._upright(athlete),
            fate=after.fate,
            movements=body.movements(scene, number, athlete),
        )

    def _flights_after(self, number: int) -> list[Flight]:
        scene = self._scene
        end = bisect_right(scene.moments, scene.moments[number].time_s + AFTERMATH_S, key=lambda each: each.time_s)
        end = min(end, scene.shot_of(number).stop)
        return self._flights[bisect_right(self._starts, number) : bisect_left(self._starts, end)]

    def _ball_track(self, flight: Flight) -> Track:
        boxes = np.array([(*spot.place, spot.size, spot.size) for spot in flight.spots])
        return self._upright(Track(np.array(flight.numbers), boxes))

    def _upright(self, track: Track) -> Track:
        """Turn a track in the scene's moments and pixels into one in the recording's."""
        factors = self._scene.to_upright.diagonal()[:2]
        return Track(self._scene.frames[track.frames], track.boxes * np.tile(factors, 2))


def _miss(scene: Scene, flight: Flight, number: int, place: np.ndarray) -> float:
    """Return by how much a flight misses a click, where 1 is the most that a click on that ball would."""
    first, last = flight.numbers[0], flight.numbers[-1]
    if not first <= number <= last + _LONGEST_EXTENSION or number not in scene.shot_of(last):
        return np.inf
    places = flight.places_from(scene, number)
    onward = flight.last_step(scene) * max(number - last, 0)
    expected = np.array([np.interp(number, flight.numbers, column) for column in places.T]) + onward
    allowed_px = _CLICK_SIZES * flight.size + _CLICK_SLACK_PX + np.hypot(*onward)
    return float(np.hypot(*(expected - place)) / allowed_px)


def _sight_around(source: Source, size: tuple[int, int], frame: int, after_s: float) -> Sight:
    times_s = source.in_real_time.index.times_s
    first, last = (frame_showing(times_s, times_s[frame] + offset_s) for offset_s in (-_APPROACH_S, after_s))
    return Sight(watch(source, size, range(first, last + 1), Progress()), Hints())


def throw_at(source: Source, size: tuple[int, int], frame: int) -> Throw:
    """Describe the throw whose key frame is known, with as much of it as can be seen."""
    return _sight_around(source, size, frame, AFTERMATH_S).throw_at(frame)


def throw_through(source: Source, size: tuple[int, int], frame: int, ball: Point) -> Throw:
    """Return the throw of the ball that a person pointed out in `frame`, which may be any frame of its flight."""
    return _sight_around(source, size, frame, _LONGEST_FLIGHT_S + AFTERMATH_S).throw_through(frame, ball)
