//! The plans that a player thinks of first.

use watchsim_tabletop::Vec2;

use super::ground::Ground;
use crate::plan::{Action, Group, Pick, Plan, Size, Step, Until};

impl Ground {
    /// What a group can do at the end of a route.
    pub(super) fn ways_to_go(&self) -> &'static [Action] {
        if self.has_objective { &[Action::Run, Action::Attack] } else { &[Action::Attack] }
    }

    pub(super) fn wait(&self, action: Action, at: Vec2, turn: u8) -> Step {
        Step {
            until: Some(Until { alarm: self.has_alarm, turn: Some(turn), clear: None }),
            ..Step::new(action, vec![at])
        }
    }

    pub(super) fn openings(&self) -> Vec<Plan> {
        let plan = |groups: Vec<Group>| Plan { groups, ..Plan::default() }.tidied();
        let shooters =
            |at| Group::new(Size::Share(0.35), Some(Pick::Shooters), vec![Step::new(Action::Hold, vec![at])]);
        let mut plans = Vec::new();
        for &action in self.ways_to_go() {
            let go = |size, lane| Group::new(size, None, vec![Step::new(action, self.route(lane))]);
            plans.extend(self.lanes.iter().map(|&lane| plan(vec![go(Size::Rest, lane)])));
            plans.push(plan(vec![go(Size::Share(0.5), 0.0), go(Size::Rest, 1.0)]));
            for (near, far) in [(0.0, 1.0), (1.0, 0.0)] {
                let later = Group::new(
                    Size::Rest,
                    None,
                    vec![self.wait(Action::Hide, self.ahead(near, 0.0), 6), Step::new(action, self.route(near))],
                );
                let lure_to = self.route(far).last().copied().filter(|_| self.may_lure);
                plans.push(Plan { lure_to, ..plan(vec![later.clone()]) });
                plans.push(Plan { lure_to, ..plan(vec![shooters(self.ahead(far, 6.0)), later]) });
                plans.push(plan(vec![shooters(self.ahead(near, 10.0)), go(Size::Rest, near)]));
                plans.push(plan(vec![go(if self.needs_a_number { Size::Needed } else { Size::Count(3) }, near)]));
            }
        }
        for lane in [0.0, 0.5, 1.0] {
            plans.push(plan(vec![Group {
                deploy: Some(self.ahead(lane, 4.0)),
                ..Group::new(Size::Rest, None, Vec::new())
            }]));
        }
        for &at in &self.landmarks {
            let stand = |size, action| Group::new(size, None, vec![Step::new(action, vec![at])]);
            plans.extend(
                [stand(Size::Rest, Action::Hold), stand(Size::Count(3), Action::Guard), shooters(at)]
                    .map(|it| plan(vec![it])),
            );
        }
        let picket =
            |lane| Group::new(Size::Count(2), None, vec![Step::new(Action::Guard, vec![self.ahead(lane, 0.0)])]);
        plans.push(plan(vec![picket(0.05), picket(0.95)]));
        plans
    }
}

impl Plan {
    /// With its groups named, and nothing left that a tactics file would be refused for.
    pub(super) fn tidied(mut self) -> Self {
        self.groups.retain(|group| group.deploy.is_some() || !group.steps.is_empty());
        let mut has_rest = false;
        for (group, letter) in self.groups.iter_mut().zip('a'..) {
            group.name = letter.to_string();
            if group.size == Size::Rest {
                group.pick = None;
                group.size = if std::mem::replace(&mut has_rest, true) { Size::Share(0.5) } else { Size::Rest };
            }
            let mut next_has_points = None;
            for step in group.steps.iter_mut().rev() {
                let until = step
                    .until
                    .zip(next_has_points)
                    .map(|(until, has)| Until { clear: until.clear.filter(|_| has), ..until });
                step.until = until.filter(|&until| until != Until::default());
                next_has_points = Some(!step.points.is_empty());
            }
        }
        self
    }
}
