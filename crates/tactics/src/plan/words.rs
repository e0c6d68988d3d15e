//! A plan as sentences that a player could follow.

use watchsim_mordheim::Game;
use watchsim_tabletop::{Kind, Vec2};

use super::progress::is_swum;
use super::{Action, Group, NEAR, Pick, Plan, Size, Step};
use crate::{NamedPlan, Skill};

impl Plan {
    pub(crate) fn in_words(&self, game: &Game) -> String {
        if self.tactics.skill == Skill::Naive {
            return "Head for the nearest enemy or the objective, shoot when able, and charge when in reach."
                .to_owned();
        }
        let mut sentences: Vec<String> =
            self.groups.iter().map(|group| group.in_words(game, self.groups.len())).collect();
        let leaves_some = !self.groups.iter().any(|group| group.size == Size::Rest && !group.steps.is_empty());
        if leaves_some {
            let who = if self.groups.is_empty() { "All" } else { "Any others" };
            sentences.push(format!("{who} {}.", manner(self.tactics.plan)));
        }
        sentences.extend(self.lure_to.map(|at| format!("Lure the enemy to {}.", place(game, at))));
        let weights = self.knobs.iter().filter(|(key, _)| key != "plan").map(|(key, value)| format!("{key} {value}"));
        let weights = weights.collect::<Vec<_>>().join(", ");
        sentences.extend((!weights.is_empty()).then(|| format!("Play with {weights}.")));
        sentences.join(" ")
    }
}

fn manner(plan: NamedPlan) -> &'static str {
    match plan {
        NamedPlan::Auto => "play by the odds, choosing afresh each turn whether to close, wait or go for the objective",
        NamedPlan::Advance => "close with the enemy, however well they shoot",
        NamedPlan::StandAndShoot => "stand off and shoot",
        NamedPlan::Sneak => "sneak as near as they can, and then attack together",
        NamedPlan::Rush => "give up stealth and run in",
        NamedPlan::Snipe => "hang back while the shooters sneak into range and fire",
        NamedPlan::HoldTower => "shoot from the tower and bar its door",
        NamedPlan::Sally => "leave a lighter, and go out to meet the raid",
        NamedPlan::FallBack => "leave a lighter, and draw back to meet the reserve",
        NamedPlan::StormBridge => "cross by the bridge",
        NamedPlan::SwimFlank => "swim the least guarded flank",
        NamedPlan::FeintAndSplit => "swim a flank, but for the best fighters, who threaten the bridge",
        NamedPlan::BlockBridge => "mass at the bridge",
        NamedPlan::LineBank => "spread out along the bank",
        NamedPlan::GuardEdge => "wait before the edge that the enemy must leave by",
    }
}

impl Group {
    fn in_words(&self, game: &Game, groups: usize) -> String {
        let best = match self.pick {
            None => "",
            Some(Pick::Fastest) => " (the fastest)",
            Some(Pick::Toughest) => " (the toughest)",
            Some(Pick::Shooters) => " (the best at shooting)",
            Some(Pick::Fighters) => " (the best at fighting)",
            Some(Pick::Cheapest) => " (the cheapest)",
        };
        let who = match self.size {
            Size::Count(1) => format!("One model{best} is to"),
            Size::Count(count) => format!("{count} models{best} are to"),
            Size::Share(share) => format!("{:.0}% of the warband{best} are to", share * 100.0),
            Size::Needed => format!("As many as the objective needs{best} are to"),
            Size::Rest if groups == 1 => "All who can are to".to_owned(),
            Size::Rest => "The rest are to".to_owned(),
        };
        let start = self.deploy.map(|at| format!("set up as near as may be to {}", place(game, at)));
        let steps: Vec<String> = start.into_iter().chain(self.steps.iter().map(|step| step.in_words(game))).collect();
        format!("{who} {}.", if steps.is_empty() { "play freely".to_owned() } else { steps.join(", then ") })
    }
}

impl Step {
    fn in_words(&self, game: &Game) -> String {
        let places = self.points.iter().map(|&at| place(game, at)).collect::<Vec<_>>().join(" to ");
        let swims = self.points.windows(2).any(|leg| is_swum(game, leg[0], leg[1]));
        let way = match (self.points.len(), swims) {
            (0, _) => String::new(),
            (_, true) => format!("swim from {places} and "),
            (1, false) => format!("go to {places} and "),
            (_, false) => format!("go from {places} and "),
        };
        let action = match self.action {
            Action::Hide => format!("hide at {places}"),
            Action::Hold => format!("hold {places}"),
            Action::Guard => format!("keep between the enemy and {places}"),
            Action::Run => format!("{way}run for the objective"),
            Action::Attack => format!("{way}attack"),
        };
        let Some(until) = self.until else { return action };
        let ends = [
            until.alarm.then(|| "the alarm".to_owned()),
            until.turn.map(|turn| format!("turn {turn}")),
            until.clear.map(|inches| format!("no enemy is within {inches}\" of their way")),
        ];
        format!("{action} until {}", ends.into_iter().flatten().collect::<Vec<_>>().join(" or "))
    }
}

/// A point by the named piece that it is at, or else by its part of the table.
fn place(game: &Game, at: Vec2) -> String {
    let plan = game.scenario().terrain.plan();
    let near =
        plan.fixtures.iter().filter(|it| it.piece.kind != Kind::River && it.piece.rect.distance(at) < NEAR - 1.0);
    let nearest = near
        .min_by(|one, other| one.piece.rect.centre().distance(at).total_cmp(&other.piece.rect.centre().distance(at)));
    let third = (at / plan.table.size() * 3.0).min(Vec2::splat(2.0));
    let name = nearest.map_or_else(
        || {
            let parts = [
                ["south-west", "south", "south-east"],
                ["west", "middle", "east"],
                ["north-west", "north", "north-east"],
            ];
            parts[third.y as usize][third.x as usize].to_owned()
        },
        |fixture| fixture.name.replace('_', " "),
    );
    format!("the {name} ({}, {})", at.x, at.y)
}
