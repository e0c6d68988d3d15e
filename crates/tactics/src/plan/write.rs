//! Plans as a tactics file spells them.

use watchsim_settings::{Item, quoted_key};
use watchsim_tabletop::Vec2;

use super::{Group, Plan, Size, Step, Until};

pub(crate) fn point(at: Vec2) -> String {
    format!("[{}, {}]", at.x, at.y)
}

fn inline(pairs: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let pairs: Vec<_> =
        pairs.into_iter().map(|(key, value)| format!("{} = {value}", quoted_key(key.as_ref()))).collect();
    format!("{{ {} }}", pairs.join(", "))
}

fn text(text: impl ToString) -> String {
    Item::Text(text.to_string()).inline()
}

impl Until {
    fn written(self) -> String {
        let alarm = self.alarm.then(|| ("alarm", true.to_string()));
        let turn = self.turn.map(|turn| ("turn", turn.to_string()));
        inline([alarm, turn, self.clear.map(|inches| ("clear", inches.to_string()))].into_iter().flatten())
    }
}

impl Step {
    fn written(&self) -> String {
        let points = self.points.iter().map(|&at| point(at)).collect::<Vec<_>>().join(", ");
        let place = match self.action.stands() {
            true => Some(("at", points)),
            false => (!points.is_empty()).then(|| ("via", format!("[{points}]"))),
        };
        inline(
            [Some(("do", text(self.action))), place, self.until.map(|it| ("until", it.written()))]
                .into_iter()
                .flatten(),
        )
    }
}

impl Group {
    fn keys(&self) -> impl Iterator<Item = (&'static str, String)> {
        let models = match self.size {
            Size::Count(count) => count.to_string(),
            Size::Share(share) => text(format!("{}%", (share * 1e4).round() / 100.0)),
            Size::Needed => text("needed"),
            Size::Rest => text("rest"),
        };
        let steps = self.steps.iter().map(Step::written).collect::<Vec<_>>().join(", ");
        let (pick, deploy) = (self.pick.map(|it| ("pick", text(it))), self.deploy.map(|at| ("deploy", point(at))));
        let steps = (!steps.is_empty()).then(|| ("steps", format!("[{steps}]")));
        [Some(("models", models)), pick, deploy, steps].into_iter().flatten()
    }
}

impl Plan {
    /// The value of the `groups` knob, which is empty if there are none.
    pub(crate) fn written_groups(&self) -> String {
        let groups = self.groups.iter().map(|group| (&group.name, inline(group.keys())));
        if self.groups.is_empty() { String::new() } else { inline(groups) }
    }

    /// The keys of its table in a mix, but for its groups.
    fn keys(&self) -> impl Iterator<Item = (&str, String)> {
        let knobs = self.knobs.iter().map(|(key, value)| (key.as_str(), value.clone()));
        [("weight", self.weight.to_string())]
            .into_iter()
            .chain(knobs)
            .chain(self.lure_to.map(|at| ("lure_to", point(at))))
    }
}

/// The value of the `mix` knob.
pub(crate) fn mix(plans: &[Plan]) -> String {
    let entry =
        |plan: &Plan| inline(plan.keys().chain((!plan.groups.is_empty()).then(|| ("groups", plan.written_groups()))));
    inline(plans.iter().map(|plan| (&plan.name, entry(plan))))
}

/// A whole tactics file, with a description of each plan.
pub(crate) fn file(description: &str, plans: &[(Plan, String)]) -> String {
    let line = |(key, value): (&str, String)| format!("{key} = {value}\n");
    let mut file = format!("format = {}\ndescription = {}\n", watchsim_settings::FORMAT, text(description));
    for (plan, sentence) in plans {
        let table = format!("mix.{}", quoted_key(&plan.name));
        file += &format!("\n[{table}]\ndescription = {}\n", text(sentence));
        file.extend(plan.keys().map(line));
        for group in &plan.groups {
            file += &format!("\n[{table}.groups.{}]\n", quoted_key(&group.name));
            file.extend(group.keys().map(line));
        }
    }
    file
}
