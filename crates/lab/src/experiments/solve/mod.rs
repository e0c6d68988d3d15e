//! Is it still fair when both sides pick their best plan? A zero-sum game over the plans that are known or found.

mod bracket;
mod showing;

use watchsim_settings::{same_name, split_list};
use watchsim_tabletop::{BySide, Side};

use self::bracket::Bracket;
use super::best_play::{Inventors, Oracle, inventors};
use super::plan_table::PlanTable;
use super::{check_size, names};
use crate::budget::Budget;
use crate::cell::Scenario;
use crate::error::{Error, refusal};
use crate::findings::Findings;
use crate::game::Plan;
use crate::lab::{Experiment, Lab};
use crate::stats::{Estimate, Z, solve_zero_sum, z_for};
use crate::summary::{Band, Verdict};
use crate::table::{Row, Shape};
use crate::words::{counted, listed, percent, percent_within};

/// For both sides together. With a number of games for each cell, it is no more than so many times that.
const SEARCH_GAMES: u64 = 120_000;
const SEARCHED_PER_GAME: u64 = 16;
const FILES: BySide<&str> = BySide(["solved-attacker.toml", "solved-defender.toml"]);

#[derive(Clone, Debug, Default)]
pub struct SolveRequest {
    /// A side's list names some of the game's plans or any tactics, with commas between them. With none, it has all
    /// that the game offers.
    pub plans: BySide<Option<String>>,
    /// With 0, no plan is invented.
    pub search_games: Option<u64>,
    /// Whether the budget is only a default, which a search may replace by [`Budget::Auto`].
    pub is_budget_free: bool,
}

pub struct Solve<'a> {
    scenario: &'a Scenario,
    plans: BySide<Vec<Plan>>,
    /// `None` if the game's plans are a fixed list.
    inventors: Option<Inventors>,
    search_games: u64,
    budget: Budget,
}

impl<'a> Solve<'a> {
    pub fn new(lab: &Lab, scenario: &'a Scenario, request: &SolveRequest, budget: Budget) -> Result<Self, Error> {
        let plans = BySide::from_fn(|side| plans_of(scenario, side, request.plans[side].as_deref()));
        for side in Side::BOTH {
            let flag = format!("--{side}-plans");
            if plans[side].is_empty() {
                let cause = format!("the {side} has no plans to choose from in `{}`", scenario.name);
                return Err(refusal("solve", cause, format!("name some tactics with {flag}")).into());
            }
            check_size(&flag, plans.0.iter().map(Vec::len))?;
        }
        lab.cells(plans.0.iter().flatten().map(|plan| scenario.changed_in_force("the plan", &plan.changes)).collect())?;
        PlanTable::new(lab, scenario, plans.clone())?;
        let inventors = inventors(scenario);
        let search_games = match (&inventors, request.search_games, budget) {
            (None, Some(1..), _) => {
                let cause = format!("the plans of `{}` are a fixed list, so there is nothing to search", scenario.name);
                return Err(refusal("--search-games", cause, "leave it out, or add --exploit").into());
            }
            (None, ..) => 0,
            (_, Some(games), _) => games,
            (_, None, Budget::Games(games)) => SEARCH_GAMES.min(SEARCHED_PER_GAME * games),
            (_, None, _) => SEARCH_GAMES,
        };
        let budget = match search_games {
            0 => budget.without_auto(),
            _ if request.is_budget_free => Budget::Auto,
            _ => budget,
        };
        Ok(Self { scenario, plans, inventors, search_games, budget })
    }

    /// Writes the mixes as tactics files, and shows each plan that is in one.
    fn show(&self, lab: &Lab, findings: &mut Findings, table: &PlanTable, inventors: &Inventors) -> Result<(), Error> {
        let mut both = Vec::new();
        for side in Side::BOTH {
            let mixed = table.mixed(side, &*inventors[side])?;
            findings.attachments.push((FILES[side], mixed.file));
            both.extend(mixed.changes);
        }
        let mixed = lab.contest(&lab.cells(vec![self.scenario.changed("the plan", &both)])?[0])?;
        for side in Side::BOTH {
            for (place, _) in table.mix(side).into_iter().enumerate().filter(|&(_, weight)| weight > 0.0) {
                let contests = (&*mixed, &table.cells[table.place(side, place, 0)]);
                findings.plans.push(showing::show(lab, contests, &*inventors[side], side, &table.plans[side][place])?);
            }
        }
        Ok(())
    }

    fn report_side(&self, findings: &mut Findings, table: &PlanTable, side: Side) -> Result<(), Error> {
        let (mix, against_mix, rows) = (table.mix(side), table.against_mix(side), table.rows(side));
        let alike = |a: usize, b: usize| {
            rows[a].iter().zip(&rows[b]).all(|(a, b)| a.outcomes().zip(b.outcomes()).all(|(a, b)| a == b))
        };
        let beats_all = |own: usize, clearly: fn(Estimate) -> bool| {
            let mut rivals = (0..rows.len()).filter(|&rival| !alike(own, rival)).peekable();
            let beats = |rival: usize| rows[own].iter().zip(&rows[rival]).all(|(a, b)| clearly(a.gain_over(b, side)));
            rivals.peek().is_some() && rivals.all(beats)
        };
        let name = |plan: usize| table.plans[side][plan].name.as_str();
        let dominant: Vec<usize> = (0..rows.len()).filter(|&plan| beats_all(plan, |gain| gain.low > 0.0)).collect();
        let used = (0..rows.len()).filter(|&plan| mix[plan] > 0.0);
        findings.conclude(format!(
            "The {side}'s best mix is {}.",
            listed(used.map(|plan| format!("{} {}", name(plan), percent(mix[plan]))))
        ));
        for (plan, row) in rows.iter().enumerate() {
            let worst_case = row.iter().map(|tally| tally.payoff(side).value).fold(1.0, f64::min);
            let settings = &table.cells[table.place(side, plan, 0)].settings;
            let description = self.inventors.as_ref().map(|it| it[side].describe(settings)).transpose()?;
            let game =
                findings.plans.iter().find(|it| it.side == side && it.name == name(plan)).map(|it| it.trace.game);
            if let Some((description, game)) = description.as_ref().zip(game) {
                findings.conclude(format!("{}: {description} Watch game {game}.", name(plan)));
            }
            let row = Row::default().with("scenario", &*self.scenario.name).label("side", side.name());
            let row = row.label("plan", name(plan)).with("weight", mix[plan]).with("against_mix", against_mix[plan]);
            let row = row.with("worst_case", worst_case).with("dominant", dominant.contains(&plan));
            let row = row.with("description", description).with("example_game", game);
            findings.table("mix", "each side's best mix of plans", Shape::Mix).push(row);
        }
        if let Some(&plan) = dominant.first() {
            findings.conclude(format!(
                "{} is clearly the {side}'s best plan whatever the {} does, which leaves him no real choice.",
                name(plan),
                !side
            ));
        } else if let Some(plan) = (0..rows.len()).find(|&plan| beats_all(plan, |gain| gain.value >= 0.0)) {
            let plan = name(plan);
            findings.conclude(format!("{plan} did best against every plan of the {}, but not always clearly.", !side));
        }
        for plan in 0..rows.len() {
            if let Some(twin) = (0..plan).find(|&earlier| alike(earlier, plan)) {
                let (twin, plan) = (name(twin), name(plan));
                findings.conclude(format!("The {side}'s {twin} and {plan} had the same outcome in every game."));
            }
        }
        Ok(())
    }

    fn report_value(&self, findings: &mut Findings, table: &PlanTable, bracket: Option<&Bracket>) {
        let value = bracket.map_or_else(|| value_of(table), |bracket| bracket.value);
        let band = table.cells[0].band;
        let verdict = band.judge(Some(bracket.map_or(value, Bracket::span)));
        let row = Row::default().with("scenario", &*self.scenario.name).estimate(["value", "ci_low", "ci_high"], value);
        let row = row.with("verdict", verdict.name());
        let row =
            row.with("floor", bracket.map(|it| it.floor.value)).with("ceiling", bracket.map(|it| it.ceiling.value));
        let row = row
            .with("floor_low", bracket.map(|it| it.floor.low))
            .with("ceiling_high", bracket.map(|it| it.ceiling.high));
        findings.table("value", "the attacker's score under best play", Shape::Value).push(row);
        let is_too_wide = verdict == Verdict::Undecided && band.judge(Some(value)) != Verdict::Undecided;
        findings.conclude(format!(
            "When both sides choose their best the attacker scores {}, which is {}.",
            percent_within(value),
            if is_too_wide { "undecided: the bracket is too wide to tell".to_owned() } else { judged(verdict, band) }
        ));
        findings.conclude(match bracket {
            Some(Bracket { floor, ceiling, .. }) => format!(
                "{}. A search can miss a plan: this one was allowed {}, and more --search-games would look further.",
                match [floor, ceiling].map(|end| percent(end.value)) {
                    [floor, ceiling] if floor == ceiling => "No reply that was found moves it".to_owned(),
                    [floor, ceiling] =>
                        format!("The best replies that were found bracket it between {floor} and {ceiling}"),
                },
                counted(self.search_games as usize, "game"),
            ),
            None => "These plans are a fixed list. No other was searched for, and one could do better.".to_owned(),
        });
    }
}

fn judged(verdict: Verdict, band: Band) -> String {
    match verdict {
        Verdict::Balanced => format!("balanced: inside the band of {band}"),
        Verdict::Favours(side) => format!("in the {side}'s favour: balanced would be {band}"),
        Verdict::Undecided => format!("undecided: it straddles an edge of the band of {band}"),
    }
}

/// The value rises with every entry of the table, so bounds that hold for all entries at once bound it too.
fn value_of(table: &PlanTable) -> Estimate {
    let z = z_for(table.tallies.len());
    let value_at = |end: fn(Estimate) -> f64| {
        solve_zero_sum(&table.matrix(Side::Attacker, |tally| end(tally.payoff(Side::Attacker).within(z)))).1
    };
    Estimate { value: value_at(|it| it.value), low: value_at(|it| it.low), high: value_at(|it| it.high) }
}

fn plans_of(scenario: &Scenario, side: Side, list: Option<&str>) -> Vec<Plan> {
    let offered = scenario.game.plans(&scenario.settings, side);
    let Some(list) = list else { return offered };
    let mut plans: Vec<Plan> = Vec::new();
    for name in split_list(list) {
        let tactics =
            || Plan { name: name.to_owned(), changes: vec![(scenario.game.tactics_table(side), name.to_owned())] };
        if !plans.iter().any(|plan| same_name(&plan.name, name)) {
            plans.push(offered.iter().find(|plan| same_name(&plan.name, name)).cloned().unwrap_or_else(tactics));
        }
    }
    plans
}

fn tabulate(findings: &mut Findings, table: &PlanTable) {
    let rows = findings.table("solve", "the attacker's score with each pair of plans", Shape::Solve);
    let defences = &table.plans[Side::Defender];
    for (place, (cell, tally)) in table.cells.iter().zip(&table.tallies).enumerate() {
        let row = Row::default().label("attacker_plan", &*table.plans[Side::Attacker][place / defences.len()].name);
        let row = cell.summarise_pooled(row.label("defender_plan", &*defences[place % defences.len()].name), tally);
        let row = row.estimate(["payoff", "payoff_low", "payoff_high"], tally.raw_payoff(Side::Attacker).within(Z));
        let adjusted = ["adjusted_payoff", "adjusted_payoff_low", "adjusted_payoff_high"];
        rows.push(row.estimate(adjusted, tally.payoff(Side::Attacker).within(Z)));
    }
}

impl Experiment for Solve<'_> {
    fn files(&self) -> Vec<String> {
        let solved = self.inventors.iter().flat_map(|_| FILES.0.map(str::to_owned));
        names(&["solve.csv", "mix.csv", "value.csv"]).into_iter().chain(solved).collect()
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let (mut table, mut bracket) = (PlanTable::new(lab, self.scenario, self.plans.clone())?, None);
        lab.expect(Oracle::expected(self.search_games) + (table.cells.len() as u64 + 3) * self.budget.expected());
        match self.inventors.as_ref().filter(|_| self.search_games > 0) {
            Some(inventors) => {
                let replies;
                (table, replies) =
                    Oracle::new(lab, self.scenario, inventors, self.search_games).solve(lab, table, self.budget)?;
                let [attack, defence] = Side::BOTH.map(|side| table.mixed(side, &*inventors[side]));
                lab.stage("measuring the bracket");
                bracket = Some(Bracket::measure(
                    lab,
                    self.scenario,
                    &BySide([attack?, defence?]),
                    &replies,
                    self.budget.without_auto(),
                )?);
            }
            None => table.meet(lab, self.budget)?,
        }
        let mut findings = Findings::default();
        tabulate(&mut findings, &table);
        self.report_value(&mut findings, &table, bracket.as_ref());
        if let Some(inventors) = &self.inventors {
            self.show(lab, &mut findings, &table, inventors)?;
        }
        Side::BOTH.into_iter().try_for_each(|side| self.report_side(&mut findings, &table, side))?;
        if self.inventors.is_some() {
            let [attacker, defender] =
                Side::BOTH.map(|side| format!("--set {}={}", self.scenario.game.tactics_table(side), FILES[side]));
            findings.conclude(format!(
                "The mixes are among the reports. Give any command, such as `replay`, {attacker} {defender}."
            ));
        }
        findings.conclude("A win scores one and a draw a half. A game stopped by the turn limit is the defender's.");
        lab.finish(findings, table.cells.iter().zip(&table.tallies))
    }
}
