//! What the confirming games showed. No figure from the search is reported, since the search chose the lucky.

use std::cmp::Ordering;

use super::goal::draw_share;
use super::search::Search;
use super::trial::{Seeds, Trial};
use super::{Aim, Tune};
use crate::cell::spell;
use crate::error::{Error, refusal};
use crate::figure::LUCK_IS_OUT;
use crate::findings::Findings;
use crate::handout::HandoutWriter;
use crate::lab::Lab;
use crate::overlay::overlay;
use crate::stats::Z;
use crate::table::{Row, Shape};
use crate::words::{counted, listed, percent, percent_within};

const DECIDED: [&str; 3] = ["decided_share", "decided_low", "decided_high"];

impl Tune<'_> {
    /// `trials` are the scenario as it stands and then the finalists, in the order that the search preferred them.
    pub(super) fn report(
        &self,
        lab: &Lab,
        search: &Search,
        fresh: &Seeds,
        trials: &[Trial],
    ) -> Result<Findings, Error> {
        let (baseline, goal) = (&trials[0], &self.goal);
        if let Some(fault) = &baseline.fault {
            return Err(refusal("tune", format!("on fresh layouts {fault}"), "try another --seed").into());
        }
        for trial in trials {
            if let Some(fault) = &trial.fault {
                lab.note(format!(
                    "{} was dropped, because on fresh layouts {fault}.",
                    spell(&self.changes(&trial.picks))
                ));
            }
        }
        let limit = goal.draw_limit(baseline);
        let mut options: Vec<&Trial> = trials[1..].iter().filter(|trial| trial.fault.is_none()).collect();
        let shortfall = |trial: &&Trial| goal.shortfall(&goal.gauges(trial), limit, 0.0);
        // Of several values of the same knobs, only the best is an option.
        let rank = |trial: &&Trial| match goal.accepts(trial, limit) {
            true => (false, 0.0, self.size(&trial.picks)),
            false => (true, shortfall(trial), self.size(&trial.picks)),
        };
        let turned = |trial: &Trial| trial.picks.iter().map(|&(knob, _)| knob).collect::<Vec<_>>();
        let rivals = options.clone();
        options.retain(|own| !rivals.iter().any(|other| turned(other) == turned(own) && rank(other) < rank(own)));
        // Those that meet the aim come first, from the smallest, and then the rest, from the nearest.
        options.sort_by(|one, other| rank(one).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal));
        let everything = || [baseline].into_iter().chain(options.iter().copied());
        let best = everything().find(|trial| goal.accepts(trial, limit)).unwrap_or_else(|| {
            let honest = everything()
                .filter(|trial| trial.picks.is_empty() || draw_share(trial) <= limit && goal.survives(trial));
            honest.min_by(|a, b| shortfall(a).total_cmp(&shortfall(b))).expect("the baseline is among them")
        });

        let mut findings =
            Findings { adjustment: everything().any(Trial::is_adjusted).then_some(LUCK_IS_OUT), ..Findings::default() };
        for (place, trial) in everything().enumerate() {
            let name = if place == 0 { "baseline".to_owned() } else { place.to_string() };
            self.tabulate(&mut findings, &name, trial, limit, trial.picks == best.picks)?;
        }
        let changed = self.changed(best)?;
        findings.handout = Some(changed.handout(changed.first_table(lab.seed()), goal.share(best)));
        let mut remarks = vec![self.answer(baseline, best, options.iter().any(|it| !goal.survives(it)), limit)];
        remarks.extend((!best.picks.is_empty()).then(|| format!("For the scenario sheet: {}", changed.wording())));
        let undone =
            everything().filter(|trial| !goal.survives(trial)).filter_map(|trial| Some((trial, trial.replanned?)));
        remarks.extend(undone.map(|(trial, share)| {
            let what = if trial.picks.is_empty() {
                "The scenario as it stands".to_owned()
            } else {
                spell(&self.changes(&trial.picks))
            };
            format!("{what} does not survive new plans: a short search by both sides takes it to {}.", percent(share))
        }));
        remarks.extend(self.hints(search, best, limit));
        let fresh_layouts =
            fresh.layouts.iter().map(|(key, value)| format!(" --set {key}={value}")).collect::<String>();
        remarks.push(format!(
            "These figures are from {} of each option (--seed {}{fresh_layouts}), after a search of {}.",
            counted(baseline.games() as usize, "fresh game"),
            fresh.seed,
            counted(search.trials().count(), "candidate"),
        ));
        findings.attachments.push(("tuned.toml", overlay(self.scenario, &self.changes(&best.picks), &remarks)));
        remarks.into_iter().for_each(|remark| findings.conclude(remark));
        if !best.picks.is_empty() {
            findings.conclude(
                "tuned.toml, among the reports, holds the change: give it to any command with --with. sheet.html is \
                 the whole scenario, to print.",
            );
        }
        Ok(findings)
    }

    fn changed(&self, trial: &Trial) -> Result<HandoutWriter<'_>, Error> {
        Ok(HandoutWriter::new(self.scenario, &self.changes(&trial.picks), self.pairings.len() == 1)?)
    }

    fn tabulate(
        &self,
        findings: &mut Findings,
        option: &str,
        trial: &Trial,
        draw_limit: f64,
        chosen: bool,
    ) -> Result<(), Error> {
        let (goal, total) = (&self.goal, trial.total());
        let start = Row::default().with("scenario", &*self.scenario.name).label("option", option);
        let row =
            start.clone().with("changes", spell(&self.changes(&trial.picks))).with("size", self.size(&trial.picks));
        let row = row.with("games", total.games()).with("attacker_wins", total.attacker_wins);
        let row = row.with("defender_wins", total.defender_wins).with("draws", total.draws);
        let row = row
            .estimate(DECIDED, goal.raw_share(trial))
            .ending_in(goal.share(trial))
            .with("draw_share", draw_share(trial));
        let row =
            row.with("target", goal.target).with("accepted", goal.accepts(trial, draw_limit)).with("chosen", chosen);
        let row = row.with("replanned_share", trial.replanned).at_the_end("wording", self.changed(trial)?.wording());
        findings.table("tune", "the options, confirmed on fresh games", Shape::Tune).push(row);

        for (condition, &moments) in goal.conditions.iter().zip(&trial.moments) {
            let figure = condition.figure(moments);
            let row =
                start.clone().label("condition", &*condition.text).estimate(["value", "ci_low", "ci_high"], figure);
            let row = row.with("met", figure.is_some_and(|figure| condition.is_met_by(figure.value)));
            findings.table("conditions", "the further conditions", Shape::Conditions).push(row);
        }
        for ((cell, score), share) in
            self.cells.iter().zip(&trial.scores).zip(&trial.shares).filter(|_| self.cells.len() > 1)
        {
            let row = cell.subject(0).begin(start.clone()).with("games", score.games()).with("draws", score.draws);
            let row = row.estimate(DECIDED, score.decided_share()).ending_in(share.map(|it| it.within(Z)));
            findings.table("tune_pairings", "each option in each pairing", Shape::TunePairings).push(row);
        }
        Ok(())
    }

    fn answer(&self, baseline: &Trial, best: &Trial, some_were_undone: bool, draw_limit: f64) -> String {
        let goal = &self.goal;
        let share = |trial| goal.share(trial).map_or("nothing, as every game was drawn".to_owned(), percent_within);
        let aimed_at = match (self.pairings.len(), goal.aim) {
            (1, _) => "the attacker's share of decided games".to_owned(),
            (count, Aim::Mean) => format!("the attacker's mean share over {count} pairings"),
            (count, Aim::Worst) => format!("the attacker's share in the worst of {count} pairings"),
        };
        let edits = best.picks.iter().map(|&(knob, value)| {
            let knob = &self.knobs[knob];
            format!("{} from {} to {}", knob.key, knob.current, knob.values[value])
        });
        let (edits, before, after) = (listed(edits), share(baseline), share(best));
        let reach = (goal.tolerance * 1000.0).round() / 10.0;
        let target = format!("{reach} point{} of {}", if reach == 1.0 { "" } else { "s" }, percent(goal.target));
        match (goal.accepts(best, draw_limit), best.picks.is_empty()) {
            (true, true) => format!("No change is needed: {aimed_at} is {before}, within {target}."),
            (true, false) => format!("Change {edits}. That brings {aimed_at} from {before} to {after}."),
            (false, true) if some_were_undone => format!(
                "The aim is out of reach: the changes that helped do so only until the sides change their plans. As \
                 the scenario stands, {aimed_at} is {before}."
            ),
            (false, true) => {
                format!("The aim is out of reach: no change that was tried helped, and {aimed_at} is {before}.")
            }
            (false, false) => format!(
                "The aim is out of reach of this search. The nearest is to change {edits}, which brings {aimed_at} \
                 from {before} to {after}; the aim was within {target}."
            ),
        }
    }

    /// What stood in the way, and what might help.
    fn hints(&self, search: &Search, best: &Trial, draw_limit: f64) -> Vec<String> {
        let (goal, mut hints) = (&self.goal, Vec::new());
        if goal.accepts(best, draw_limit) {
            return hints;
        }
        let unmet = goal.unmet(best);
        if !unmet.is_empty() {
            let what = if best.picks.is_empty() { "The scenario as it stands" } else { "That change" };
            let unmet = listed(unmet.iter().map(|condition| &condition.text));
            hints.push(format!("{what} does not meet {unmet}. With no --require, balance alone may be in reach."));
        }
        let miss = |trial: &Trial| goal.share(trial).map_or(1.0, |share| goal.miss(share.value));
        let nearer_by_draws =
            |trial: &Trial| draw_share(trial) > draw_limit && miss(trial) + goal.tolerance < miss(best);
        if draw_share(best) > draw_limit || search.trials().any(nearer_by_draws) {
            hints.push(format!(
                "Changes that draw more than {} of games do not count; --max-draws moves that limit.",
                percent(draw_limit)
            ));
        }
        hints.push(
            "Try other knobs or wider ranges with --vary, more --max-changes, or more --search-games.".to_owned(),
        );
        hints
    }
}
