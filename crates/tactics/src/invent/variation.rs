//! Small random changes to a plan.

use watchsim_tabletop::{Roll, Stream, Vec2};

use super::ground::Ground;
use crate::plan::{Action, Group, Pick, Plan, Size, Step, Until};

const MOST_GROUPS: usize = 4;
const MOST_STEPS: usize = 3;
const STANDS: [Action; 3] = [Action::Hide, Action::Hold, Action::Guard];
const TURNS: [u8; 8] = [2, 3, 4, 5, 6, 8, 11, 15];

pub(super) fn any<'a, T>(items: &'a [T], dice: &mut Stream) -> &'a T {
    &items[dice.below(items.len() as u32) as usize]
}

impl Group {
    fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        self.deploy.iter_mut().chain(self.steps.iter_mut().flat_map(|step| &mut step.points))
    }
}

impl Plan {
    pub(super) fn simpler(&self) -> Vec<Self> {
        let mut plans = Vec::new();
        let mut add = |cut: &dyn Fn(&mut Vec<Group>)| {
            let mut plan = self.clone();
            cut(&mut plan.groups);
            plans.push(plan.tidied());
        };
        for (number, group) in self.groups.iter().enumerate() {
            add(&|groups| drop(groups.remove(number)));
            (0..group.steps.len()).for_each(|step| add(&|groups| drop(groups[number].steps.remove(step))));
            if group.deploy.is_some() {
                add(&|groups| groups[number].deploy = None);
            }
        }
        plans
    }
}

impl Ground {
    pub(super) fn varied(&self, mut plan: Plan, dice: &mut Stream) -> Plan {
        for _ in 0..*any(&[1, 1, 2], dice) {
            self.vary(&mut plan, dice);
        }
        plan.tidied()
    }

    fn vary(&self, plan: &mut Plan, dice: &mut Stream) {
        let chosen = dice.below(plan.groups.len().max(1) as u32) as usize;
        match dice.below(10) {
            0 if self.may_lure => plan.lure_to = Some(self.any_point(dice)).filter(|_| dice.below(4) > 0),
            _ if plan.groups.is_empty() => plan.groups.push(self.any_group(dice)),
            1 if plan.groups.len() < MOST_GROUPS => plan.groups.insert(chosen, self.any_group(dice)),
            3 if dice.heads() => {
                let mirror = |at: &mut Vec2| *at += self.across() * (self.table.size() - 2.0 * *at);
                plan.groups.iter_mut().flat_map(Group::points_mut).chain(&mut plan.lure_to).for_each(mirror);
            }
            _ => self.vary_group(&mut plan.groups[chosen], dice),
        }
    }

    fn vary_group(&self, group: &mut Group, dice: &mut Stream) {
        let chosen = dice.below(group.steps.len().max(1) as u32) as usize;
        match dice.below(10) {
            0 | 1 => group.size = self.any_size(dice),
            2 => group.pick = Some(*any(Pick::ALL, dice)),
            3 => {
                group.deploy =
                    Some(self.ahead(self.any_lane(dice), dice.between(-6.0, 6.0))).filter(|_| dice.below(4) > 0)
            }
            4 => {
                let aside = self.across() * dice.between(-8.0, 8.0);
                group.points_mut().for_each(|at| *at = self.snapped(*at + aside));
            }
            5 if group.steps.len() < MOST_STEPS => {
                let at = group.deploy.filter(|_| dice.heads()).unwrap_or_else(|| self.any_point(dice));
                let wait = self.wait(*any(&STANDS[..2], dice), at, *any(&TURNS, dice));
                if group.steps.is_empty() {
                    group.steps.push(Step::new(Action::Attack, Vec::new()));
                }
                group.steps.insert(0, wait);
            }
            _ if group.steps.is_empty() => group.steps.push(self.any_step(dice)),
            _ => self.vary_step(&mut group.steps[chosen], dice),
        }
    }

    fn vary_step(&self, step: &mut Step, dice: &mut Stream) {
        match dice.below(5) {
            0 | 1 if step.until.is_some() => {
                let (alarm, turn) = (self.has_alarm && dice.below(4) > 0, Some(*any(&TURNS, dice)));
                step.until =
                    Some(Until { alarm, turn, clear: *any(&[None, None, Some(10.0), Some(16.0), Some(24.0)], dice) });
            }
            2 => step.action = *any(if step.action.stands() { &STANDS } else { self.ways_to_go() }, dice),
            3 => *step = Step { until: step.until, ..self.any_step(dice) },
            _ => {
                let chosen = dice.below(step.points.len().max(1) as u32) as usize;
                let nudge = Vec2::new(dice.between(-5.0, 5.0), dice.between(-5.0, 5.0));
                step.points.iter_mut().skip(chosen).take(1).for_each(|at| *at = self.snapped(*at + nudge));
            }
        }
    }

    fn any_lane(&self, dice: &mut Stream) -> f32 {
        if dice.below(3) == 0 { dice.between(0.0, 1.0) } else { *any(&self.lanes, dice) }
    }

    fn any_point(&self, dice: &mut Stream) -> Vec2 {
        match dice.below(4) {
            0 => *any(&self.landmarks, dice),
            1 => *any(&self.route(self.any_lane(dice)), dice),
            2 => self.ahead(self.any_lane(dice), dice.between(-4.0, 16.0)),
            _ => self.snapped(self.table.size() * Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0))),
        }
    }

    fn any_size(&self, dice: &mut Stream) -> Size {
        match dice.below(8) {
            0 if self.needs_a_number => Size::Needed,
            1 | 2 => Size::Rest,
            3 | 4 => Size::Share(*any(&[0.35, 0.5, 0.7], dice)),
            _ => Size::Count(1 + dice.below(4) as usize),
        }
    }

    fn any_step(&self, dice: &mut Stream) -> Step {
        match dice.below(6) {
            0 => Step::new(*any(self.ways_to_go(), dice), vec![self.any_point(dice)]),
            1 | 2 => Step::new(*any(self.ways_to_go(), dice), self.route(self.any_lane(dice))),
            _ => Step::new(*any(&STANDS, dice), vec![self.any_point(dice)]),
        }
    }

    /// A third of them only set up somewhere, and are then left to the general player.
    fn any_group(&self, dice: &mut Stream) -> Group {
        let bare = Group::new(self.any_size(dice), Some(*any(Pick::ALL, dice)), Vec::new());
        match dice.below(3) {
            0 => Group { deploy: Some(self.ahead(self.any_lane(dice), dice.between(-6.0, 6.0))), ..bare },
            _ => Group { steps: vec![self.any_step(dice)], ..bare },
        }
    }
}
