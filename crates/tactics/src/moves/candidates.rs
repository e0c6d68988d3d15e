//! The places that are worth scoring for one move.

use watchsim_mordheim::Pace;
use watchsim_mordheim::rules::movement;
use watchsim_tabletop::vectors::WIDTH;
use watchsim_tabletop::{Edge, Inches, Level, ModelId, Places, Position, Vec2};

use super::Course;
use super::score::{Arrivals, Scorer};
use crate::shelter::{parapet, shelters};
use crate::task::{Conduct, Task};
use crate::view::View;

/// A shorter move is not worth making.
pub(super) const SHUFFLE: f32 = 0.3;
/// Turns of 30, 60 and 100 degrees.
const TURNS: [Vec2; 3] = [Vec2::new(0.866, 0.5), Vec2::new(0.5, 0.866), Vec2::new(-0.174, 0.985)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    Course,
    Straight,
    Shortest,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub place: Position,
    pub route: Route,
    pub pace: Pace,
    pub budget: f32,
}

pub(super) struct Candidates<'a, 'g> {
    view: View<'a, 'g>,
    model: ModelId,
    /// The pace that he can count on, and any that goes further.
    slow: (Pace, f32),
    fast: Option<(Pace, f32)>,
    /// Where he stands comes first.
    pub places: Places,
    /// For each, how he would go there and how far that is.
    routes: [Route; WIDTH],
    lengths: [f32; WIDTH],
    /// A bit for each that needs the faster pace.
    far: u64,
}

impl<'a, 'g> Candidates<'a, 'g> {
    pub(super) fn new(view: View<'a, 'g>, model: ModelId, granted: Option<Inches>) -> Self {
        let allowance = |pace| movement::allowance(view.game, model, pace).map(|it| (pace, it.0));
        let walk = allowance(Pace::Walk).unwrap_or((Pace::Walk, 0.0));
        let (slow, fast) = match (granted, allowance(Pace::Special)) {
            (Some(distance), _) => ((Pace::Walk, distance.0), None),
            (None, Some(special)) => {
                let may_set_out =
                    || movement::is_allowed(view.game, model, Some(Pace::Walk), &[view.game.position(model)]);
                (special, Some(walk).filter(|it| it.1 > special.1 && may_set_out()))
            }
            (None, None) => (walk, allowance(Pace::Run)),
        };
        let places = Places::new(view.game.position(model), view.game.base(model));
        Self { view, model, slow, fast, places, routes: [Route::Straight; WIDTH], lengths: [0.0; WIDTH], far: 0 }
    }

    pub(super) fn get(&self, number: usize) -> Candidate {
        let (pace, allowed) = self.fast.filter(|_| self.far >> number & 1 == 1).unwrap_or(self.slow);
        let route = self.routes[number];
        let budget = if route == Route::Course { self.lengths[number].min(allowed) } else { allowed };
        Candidate { place: self.places.get(number), route, pace, budget }
    }

    pub(super) fn arrivals(&self) -> Arrivals {
        let moved = !u64::from(!self.view.game.moved().contains(self.model));
        Arrivals { moved, ran: if matches!(self.fast, Some((Pace::Run, _))) { self.far } else { 0 } }
    }

    pub(super) fn longest(&self) -> f32 {
        self.fast.unwrap_or(self.slow).1
    }

    /// At the slower pace if that goes `length`.
    #[inline]
    fn add(&mut self, place: Position, route: Route, length: f32) {
        if length >= SHUFFLE
            && let Some(number) = self.places.add(place)
        {
            (self.routes[number], self.lengths[number]) = (route, length);
            self.far |= u64::from(length > self.slow.1 + 0.01) << number;
        }
    }

    fn add_along(&mut self, course: &Course, length: f32) {
        // A route costs a little more than its length, over a hill or round an enemy.
        let length = if length >= course.length() {
            (length + 1.5).min(if length > self.slow.1 { self.longest() } else { self.slow.1 })
        } else {
            length
        };
        self.add(course.after(length), Route::Course, length);
    }

    /// `way` is one inch long, or nothing.
    fn add_towards(&mut self, way: Vec2, length: f32) {
        let (game, here) = (self.view.game, self.view.game.position(self.model));
        let (at, base) = (here.at + way * length, game.base(self.model));
        let place = match here.level {
            Level::Ground => game.layout().ground(game.layout().table().grown(-base.radius()).nearest(at)),
            Level::Floor(id) => game.layout().piece(id).on_floor(id, at, base),
            Level::Ladder(_) => return,
        };
        self.add(place, Route::Straight, if place.at == at { length } else { place.at.distance(here.at) });
    }

    /// The ways out of a hazard that he is in, and past one in which his move would end.
    pub(super) fn avoid_hazards(&mut self, course: &Course) {
        let (game, model) = (self.view.game, self.model);
        let (here, base) = (game.position(model).at, game.base(model));
        let ahead = || course.after(course.length().min(self.longest())).at;
        let mut hazards = self.view.now.hazards.iter().filter(|it| it.models.contains(model));
        let Some(hazard) = hazards.find(|it| it.catches(here, base) || it.catches(ahead(), base)) else { return };
        let (ahead, longest) = (ahead(), self.longest());
        let mut make_for =
            |haven: Vec2| self.add_towards((haven - here).normalize_or_zero(), here.distance(haven).min(longest));
        if hazard.outside {
            return make_for(hazard.zone.nearest(ahead, base));
        }
        let bounds = hazard.zone.bounds().grown(base.radius());
        Edge::ALL
            .iter()
            .map(|edge| edge.foot(bounds, ahead))
            .filter(|&haven| here.distance(haven) <= longest)
            .for_each(make_for);
    }

    /// With no enemy in play, only the way to his task matters.
    pub(super) fn fill(&mut self, course: &Course, task: &Task, scorer: &Scorer) {
        let in_play = scorer.is_in_play();
        let (game, now, model) = (self.view.game, self.view.now, self.model);
        let (here, bearing, (slow, fast)) = (game.position(model), now.bearing(model), (self.slow.1, self.longest()));
        let wanted = course.length() - if task.conduct == Conduct::Free { task.leeway } else { 0.0 };
        self.add_along(course, wanted.min(fast));
        if wanted > slow && fast > slow {
            self.add_along(course, slow);
        }
        let is_careful = now.stealth.is_some() || now.is_unaware && task.mark.is_none() && wanted > fast;
        if is_careful {
            self.add_along(course, 0.55 * wanted.min(slow));
            self.add_along(course, 0.25 * wanted.min(slow));
        }
        let room = bearing.slack - self.view.judge.weights.reach_margin - 0.5 * self.view.judge.weights.reach_doubt;
        if in_play && room > 0.5 && room < wanted.min(fast) {
            self.add_along(course, room);
        }
        let straying = now.next_centre - here.at;
        if task.independence < 1.0 && straying.length() > now.radius + 1.0 {
            self.add_towards(straying.normalize(), (straying.length() - now.radius).min(fast));
        }
        // The last of a group must go round the others to get to its place.
        if task.conduct != Conduct::Free && (task.leeway..2.0 * task.leeway).contains(&wanted) {
            let (end, aside) = (course.after(wanted), course.heading().unwrap_or(Vec2::Y).perp() * 0.85 * task.leeway);
            for at in [end.at + aside, end.at - aside] {
                self.add(game.layout().ground(at), Route::Shortest, at.distance(here.at).min(fast));
            }
        }
        let danger = bearing.threat.or(bearing.enemy).map(|it| game.position(it).at);
        let Some(danger) = danger.filter(|_| in_play || task.mark.is_some()) else { return };
        let away = (here.at - danger).normalize_or(Vec2::X);
        if game.swimming().contains(model) && course.length() > 0.0 {
            return;
        }
        if room < 0.0 {
            self.add_towards(away, (0.1 - room).min(fast));
        }
        if let Level::Floor(floor) = here.level {
            for place in parapet(game.layout(), floor, game.base(model), danger).into_iter().take(4) {
                self.add(place, Route::Straight, place.at.distance(here.at));
            }
            return;
        }
        let heading = course.heading().unwrap_or(-away);
        let turns = TURNS.into_iter().zip([fast.min(wanted.max(slow)), slow, slow]);
        for (turn, length) in turns.step_by(if scorer.is_near() { 1 } else { 2 }) {
            self.add_towards(heading.rotate(turn), length);
            self.add_towards(heading.rotate(turn * Vec2::new(1.0, -1.0)), length);
        }
        if task.conduct == Conduct::Free && !now.has_prize {
            self.add_towards(away, slow);
        }
        let ahead = here.at.move_towards(course.after(slow).at, 0.6 * slow);
        for place in shelters(game.layout(), ahead, fast, danger, game.base(model)) {
            let length = place.at.distance(here.at);
            if length <= fast {
                self.add(place, Route::Shortest, length);
            }
        }
    }
}
