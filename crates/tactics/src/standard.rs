//! The standard player: what it remembers, and which of its judgements answers each of the referee's questions.

use watchsim_mordheim::rules::entry;
use watchsim_mordheim::{
    Assignment, Cast, Charges, Game, Goals, Move, OptionalAbility, Player, Reason, Status, Volley,
};
use watchsim_tabletop::{
    Dice, Edge, Inches, MAX_MODELS, ModelId, ModelSet, Path, Position, Roll, Side, Stream, StreamId, Vec2,
};

use crate::deployment::{self, Front};
use crate::goals::{self, Choice, Planner, Race, RandomBiases, Tasks};
use crate::moves::Stay;
use crate::odds::OddsBook;
use crate::plan::{Plan, Progress, decoy};
use crate::situation::{Situation, centre_of, neutrals_against, pace};
use crate::strategy::Strategy;
use crate::task::{Conduct, Task};
use crate::view::{Judge, View};
use crate::{abilities, casting, charges, handlers, lure, melee, moves, reserves, shots};

/// What the shooting that a carrier gives up counts for, in inches of pace.
const FIRE_LOST: f32 = 20.0;

#[derive(Clone, Debug)]
pub(crate) struct Standard<'l> {
    pub judge: Judge<'l>,
    /// One for each of the scenario's pairings.
    books: &'l [OddsBook],
    plan: &'l Plan,
    /// The plans that it may take up if it is given none, and whether it has.
    own_plans: &'l [Plan],
    is_own_plan: bool,
    progress: Progress<'l>,
    pub strategy: Strategy,
    pub dice: Stream,
    biases: RandomBiases,
    now: Situation,
    tasks: Tasks,
    /// The highest moves first.
    precedence: [f32; MAX_MODELS],
    way: Option<Choice>,
    front: Front,
    /// Where the reserve comes on this turn, and how many have.
    entry: (Vec2, u8),
    is_setting_up: bool,
    has_charged: bool,
    /// What each would lose by coming out of hiding.
    concealment: [f32; MAX_MODELS],
    stays: [Option<Stay>; MAX_MODELS],
    /// What the side last said of its play.
    told: Option<Reason>,
}

impl<'l> Standard<'l> {
    /// Inlined, so that it is built in its box and not copied there.
    #[inline(always)]
    pub(crate) fn new(judge: Judge<'l>, books: &'l [OddsBook], plan: &'l Plan, own_plans: &'l [Plan]) -> Self {
        Self {
            judge,
            books,
            plan,
            own_plans,
            is_own_plan: false,
            progress: Progress::default(),
            strategy: Strategy::default(),
            dice: Dice::for_game(0, 0).stream(StreamId::default()),
            biases: RandomBiases::default(),
            now: Situation::default(),
            tasks: std::array::from_fn(|_| Task::default()),
            precedence: [0.0; MAX_MODELS],
            way: None,
            front: Front::default(),
            entry: (Vec2::ZERO, 0),
            is_setting_up: false,
            has_charged: false,
            concealment: [0.0; MAX_MODELS],
            stays: [None; MAX_MODELS],
            told: None,
        }
    }

    fn view<'a, 'g>(&'a self, game: &'a Game<'g>) -> View<'a, 'g> {
        View { game, judge: &self.judge, now: &self.now }
    }

    fn planner<'a, 'g>(&'a mut self, game: &'a Game<'g>, goals: &'a Goals, free: ModelSet) -> Planner<'a, 'g> {
        Planner {
            game,
            judge: &self.judge,
            goals,
            strategy: &self.strategy,
            now: &mut self.now,
            tasks: &mut self.tasks,
            free,
        }
    }

    /// Reads the table, and gives each model its task: the plan's first, and then the goals'.
    fn assess(&mut self, game: &Game, is_new_turn: bool) {
        let own = game.on_table().of(self.judge.side);
        let mut goals = Goals::default();
        goals.collect(game);
        self.now.survey(game, &self.judge);
        if is_new_turn {
            self.now.remember(game, &self.judge);
        }
        self.now.weigh(game, &self.judge, &goals, &self.strategy);
        own.iter().for_each(|model| {
            self.tasks[model.slot()] =
                Task { zeal: self.strategy.shooters * self.judge.marksmanship(game, model), ..Task::default() }
        });
        let is_hopeless = |race: Race| (race.models & own & self.progress.runners()).len() < race.needed;
        if self.is_own_plan && Race::all(&goals, self.judge.side).all(is_hopeless) {
            (self.progress, self.is_own_plan) = (Progress::default(), false);
        }
        let planned = self.progress.give_tasks(game, &goals, &self.now, &mut self.tasks);
        let (biases, last) = (self.biases, self.way);
        self.way = self.planner(game, &goals, own - planned).assign(&biases, last);
        if (self.now.feint.is_some() || self.way.is_some_and(|way| way.goes)) && self.now.stealth.is_some() {
            self.now.history.quiet_turns = 0.0;
        }
        for model in own {
            let is_first = self.tasks[model.slot()].is_first;
            self.precedence[model.slot()] = if is_first { 1.0 } else { -self.now.bearing(model).gap };
        }
        (self.entry.1, self.has_charged) = (0, false);
    }

    /// Reads the table again if reserves or neutrals have come on, charges been made or the alarm been raised since it
    /// was last read.
    fn catch_up(&mut self, game: &Game) {
        let was_quiet = self.now.is_unaware || self.now.stealth.is_some();
        if self.entry.1 > 0
            || self.has_charged
            || (game.engaged() - self.now.engaged).any()
            || (neutrals_against(game, self.judge.side) - self.now.neutrals).any()
            || was_quiet && game.with_status(Status::Unaware, game.on_table()).is_empty()
        {
            self.assess(game, false);
        }
    }

    fn prepare_to_set_up(&mut self, game: &Game) {
        let goals = Goals::of(game);
        self.now.survey(game, &self.judge);
        self.now.weigh(game, &self.judge, &goals, &self.strategy);
        let biases = self.biases;
        self.way = self.planner(game, &goals, ModelSet::EMPTY).choose_way(&biases, None);
        let view = View { game, judge: &self.judge, now: &self.now };
        self.front = Front::choose(view, &goals, &self.strategy, self.way, &mut self.dice);
    }

    fn move_own(&mut self, game: &Game, model: ModelId, granted: Option<Inches>, path: &mut Path) -> Move {
        let is_target = (game.steady() - game.hidden() - game.engaged()).contains(model);
        if is_target && self.now.bearing(model).slack < 0.0 {
            self.now.enemies.count_as_target(game.stand(model), -1.0);
        }
        let (view, task) = (View { game, judge: &self.judge, now: &self.now }, &self.tasks[model.slot()]);
        let stay = &mut self.stays[model.slot()];
        let decision =
            stay.as_ref().filter(|_| granted.is_none()).and_then(|it| it.again(view, model, task)).unwrap_or_else(
                || {
                    let decision = moves::choose(view, model, task, granted, path);
                    *stay = Stay::of(view, model, task, decision).filter(|_| granted.is_none());
                    decision
                },
            );
        if !decision.order.hide && self.now.bearing(model).slack < 16.0 {
            self.now.enemies.count_as_target(game.mover(model).standing_at(decision.end), 1.0);
        }
        self.concealment[model.slot()] = decision.concealment;
        self.now.history.halted -= model;
        self.now.history.unsighted -= model;
        // Until he shoots or casts.
        if decision.counts_on_a_shot {
            self.now.history.unsighted |= model;
        }
        if decision.is_halted && matches!(self.tasks[model.slot()].conduct, Conduct::Free) {
            self.now.history.halted |= model;
        }
        decision.order
    }

    fn holds_fire(&self, model: ModelId) -> bool {
        match self.tasks[model.slot()].conduct {
            Conduct::Hide | Conduct::Run => true,
            Conduct::Hold(_) | Conduct::Guard(_) => self.now.stealth.is_some(),
            Conduct::Free => false,
        }
    }

    /// What a shot or a spell must gain to be worth showing him, or the side.
    fn cost_of_showing(&self, game: &Game, model: ModelId) -> f32 {
        let is_unseen = game.with_status(Status::Unaware, game.on_table().of(!self.judge.side)).any();
        let hiding = if game.hidden().contains(model) { self.concealment[model.slot()] } else { 0.0 };
        self.judge.weights.showing * hiding / (1.0 + self.now.impatience)
            + self.now.stealth.filter(|_| is_unseen).unwrap_or(0.0)
    }

    fn account(&self) -> Reason {
        match self.way.filter(|way| way.goes) {
            _ if self.now.feint.is_some() => "feinting on one flank",
            Some(way) if way.promise > 0.0 => "running for the goal",
            Some(_) => "working towards the goal",
            None if self.now.is_unaware => "keeping watch",
            None if self.now.impatience > 0.0 => "waiting gains nothing: pressing for a fight",
            None if self.now.eagerness < 0.4 => "letting the enemy come",
            None => "closing with the enemy",
        }
    }
}

impl Player for Standard<'_> {
    fn join(&mut self, game: &Game, side: Side, mut dice: Stream) {
        debug_assert_eq!(side, self.judge.side, "a player is made for one side");
        self.judge.book = &self.books[game.pairing().number];
        self.biases = RandomBiases::draw(&mut dice);
        self.strategy = self.judge.tactics.plan.into();
        let is_free =
            self.plan.groups.is_empty() && self.plan.lure_to.is_none() && self.strategy == Strategy::default();
        let own = if is_free { decoy::choose(game, &self.judge, &self.biases, self.own_plans) } else { None };
        (self.progress, self.is_own_plan) =
            (Progress::begin(game, &self.judge, own.unwrap_or(self.plan)), own.is_some());
        self.dice = dice;
        self.now.survey(game, &self.judge);
    }

    fn hold_back(&mut self, game: &Game, among: ModelSet, count: usize) -> ModelSet {
        handlers::hold_back_together(
            game,
            among,
            reserves::hold_back(game, &self.judge, among, count, self.progress.placed()),
        )
    }

    fn arm(&mut self, game: &Game, stock: &[u8]) -> Option<(ModelId, usize)> {
        reserves::hand_out(game, &self.judge, stock)
    }

    fn deploy(&mut self, game: &Game, waiting: ModelSet) -> Option<(ModelId, Position)> {
        // Guests may be on the table before the first call, and a set-up that finds no room starts again with none.
        if !std::mem::replace(&mut self.is_setting_up, true) || game.on_table().of(self.judge.side).is_empty() {
            self.progress.regroup(game, &self.judge);
            self.prepare_to_set_up(game);
        }
        let (view, planned) = (self.view(game), waiting & self.progress.placed());
        let model = deployment::next_to_set_up(view, if planned.any() { planned } else { waiting })?;
        let place = match self.progress.start(game, model) {
            Some(at) => deployment::room_near(game, model, at),
            None => deployment::place(view, &self.front, &self.strategy, model),
        };
        Some((model, place?))
    }

    fn redeploy(&mut self, game: &Game, model: ModelId) -> Option<Position> {
        let enemy = centre_of(game, game.on_table().of(!self.judge.side)).filter(|_| self.now.eagerness > 0.5);
        let goal = self
            .way
            .filter(|way| way.goes)
            .map(|way| way.exit)
            .or(enemy)
            .filter(|_| !self.progress.placed().contains(model))?;
        abilities::scout_ahead(self.view(game), model, goal)
    }

    fn choose_carrier(&mut self, game: &Game, among: ModelSet) -> ModelId {
        let fitness = |model| {
            let combat_value = self.judge.combat_value(game, model);
            pace(game, model) + f32::from(game.body(model).wounds) + combat_value.punch - FIRE_LOST * combat_value.fire
        };
        among.max_by(fitness).expect("a player is asked only if it has a choice")
    }

    fn concedes(&mut self, game: &Game) -> bool {
        self.judge.concedes(game)
    }

    fn choose_workers(&mut self, game: &Game, able: ModelSet, most: usize) -> ModelSet {
        goals::workers(game, &self.judge, able, most)
    }

    fn plan_turn(&mut self, game: &Game, dice: Stream) -> Option<Reason> {
        self.dice = dice;
        self.assess(game, true);
        let account = self.account();
        (self.told.replace(account) != Some(account) && !self.progress.is_written()).then_some(account)
    }

    fn assignment(&self, model: ModelId) -> Option<Assignment<'_>> {
        self.progress.assignment(model)
    }

    fn stays_unseen(&mut self, game: &Game) -> bool {
        let own = game.on_table().of(self.judge.side);
        let is_hurried = own.iter().any(|model| self.tasks[model.slot()].conduct == Conduct::Run);
        let is_worth_it =
            self.now.stealth.is_some_and(|stealth| stealth > self.judge.weights.stealth * self.dice.between(0.0, 0.5));
        is_worth_it && !is_hurried
    }

    fn enter(&mut self, game: &Game, model: ModelId) -> Option<Position> {
        if self.entry.1 == 0 {
            self.entry.0 = reserves::entry_point(self.view(game), &Goals::of(game))?;
        }
        let along = Edge::nearest(game.layout().table(), self.entry.0).outward().perp();
        let in_line = self.entry.0 + along * 1.15 * deployment::file_of(self.entry.1.into());
        self.entry.1 += 1;
        entry::entry_near(
            game,
            model,
            self.progress.start(game, model).or(handlers::at_heel(game, model)).unwrap_or(in_line),
        )
    }

    fn declare_charges(&mut self, game: &Game, able: ModelSet, declared: &mut Charges) {
        self.catch_up(game);
        let view = View { game, judge: &self.judge, now: &self.now };
        charges::declare(view, &self.tasks, able, &mut self.dice, declared);
        self.has_charged = !declared.is_empty();
    }

    fn redirect_charge(&mut self, game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
        charges::redirect(game, model, among)
    }

    fn intercept(&mut self, game: &Game, charger: ModelId, target: ModelId, able: ModelSet) -> Option<ModelId> {
        let able = able.filter(|model| !matches!(self.tasks[model.slot()].conduct, Conduct::Hide | Conduct::Run));
        melee::interceptor(self.view(game), charger, target, able)
    }

    fn choose_grip(&mut self, game: &Game, model: ModelId, foe: ModelId) -> u8 {
        self.judge.grip(game, model, foe)
    }

    /// Those in front go first, to make room for those behind.
    fn next_to_move(&mut self, game: &Game, waiting: ModelSet) -> ModelId {
        self.catch_up(game);
        let rank = |model: ModelId| self.precedence[model.slot()];
        handlers::keepers_first(game, waiting).max_by(rank).expect("a player is asked only while models are waiting")
    }

    fn move_model(&mut self, game: &Game, model: ModelId, path: &mut Path) -> Move {
        self.move_own(game, model, None, path)
    }

    fn move_up_to(&mut self, game: &Game, model: ModelId, distance: Inches, path: &mut Path) -> Move {
        if model.side() == self.judge.side {
            return self.move_own(game, model, Some(distance), path);
        }
        let own = centre_of(game, game.on_table().of(self.judge.side)).unwrap_or_default();
        let way = self.progress.passage(game).or(self.way.filter(|way| way.goes).map(|way| [way.passage, way.exit]));
        let way = way
            .or(self.now.feint.map(|feint| [feint.passage, own.lerp(feint.passage, self.judge.weights.lure_passage)]));
        let to = self.progress.lure_to(game).or(self.now.feint.and_then(|feint| feint.lure_to));
        lure::lure(game, model, distance, to, way.unwrap_or([own; 2]), path)
    }

    /// The best shots go first, so that if any shot is worth giving the side away, all the others may follow it.
    fn next_to_shoot(&mut self, game: &Game, waiting: ModelSet) -> ModelId {
        let merit = |model| -f32::from(self.judge.combat_value(game, model).rank) - 0.001 * self.now.bearing(model).gap;
        waiting.max_by(merit).expect("a player is asked only while models are waiting")
    }

    fn shoot(&mut self, game: &Game, model: ModelId) -> Option<Volley> {
        let volley = shots::volley(self.view(game), model, self.cost_of_showing(game, model));
        volley.inspect(|_| self.now.history.unsighted -= model).filter(|_| !self.holds_fire(model))
    }

    fn shoot_again(&mut self, game: &Game, model: ModelId, volley: Volley) -> Option<ModelId> {
        shots::next_shot(self.view(game), model, volley)
    }

    fn strike_at(&mut self, game: &Game, model: ModelId, legal: ModelSet, number: u8) -> ModelId {
        melee::victim(self.view(game), model, legal, number)
    }

    fn cast(&mut self, game: &Game, model: ModelId) -> Option<Cast> {
        self.now.history.unsighted -= model;
        casting::choose(self.view(game), &self.tasks, model, self.cost_of_showing(game, model))
            .filter(|_| !self.holds_fire(model))
    }

    fn uses(&mut self, game: &Game, model: ModelId, ability: OptionalAbility) -> bool {
        abilities::is_worth_using(self.view(game), model, &self.tasks[model.slot()], ability)
    }
}
