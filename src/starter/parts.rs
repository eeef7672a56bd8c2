//! Which columns play which part in a battle, to judge by their headings.

use unicode_normalization::UnicodeNormalization;

use super::chosen::{self, Chosen};
use super::column::Numbers;
use super::survey::Survey;
use crate::diagnostic::Problem;
use crate::model::limits::MAX_SCORE;
use crate::sheet::{Heading, Parts, Row, Wanted};

/// A part, named as its option is, and its headings without case or spaces, the likeliest first.
type Part = (&'static str, &'static str);

/// RPG Maker has `params`.
#[rustfmt::skip]
const PARTS: [Part; 4] = [
    ("health", "hp mhp health hitpoints healthpoints life lives 生命 生命力 血量 气血 氣血 ヒットポイント \
        ライフ 체력 생명력 体力 體力 耐久 hits wounds endurance end stamina vitality vit params0"),
    ("attack", "attack atk att attackpower atkpower attackdamage ad physicalattack patk 攻击 攻击力 \
        攻擊 攻擊力 攻撃 攻撃力 こうげき 物攻 物理攻击 공격력 공격 damage dmg 伤害 傷害 ダメージ 피해량 \
        strength str might 力量 ちから 力 힘 offense offence power pow params2"),
    ("defence", "defense defence def physicaldefense pdef 防御 防御力 防禦 防禦力 守備 守備力 ぼうぎょ \
        しゅび 物防 物理防御 방어력 방어 armor armour ac armorclass armourclass 护甲 護甲 toughness \
        endurance end params3"),
    ("speed", "speed spe spd initiative init 速度 素早さ すばやさ 速さ スピード 속도 스피드 agility agi \
        敏捷 敏捷性 민첩 민첩성 dexterity dex params6"),
];
const SECOND: [Part; 2] = [
    ("second attack", "spatk spa spattack specialattack magic mag matk 特攻 とくこう 특수공격"),
    (
        "second defence",
        "spdef spd specialdefense specialdefence resistance res mdef 特防 とくぼう 특수방어",
    ),
];
#[rustfmt::skip]
const BUILT_IN: [Part; 4] = [
    ("strength", "strength str"), ("endurance", "endurance end"),
    ("agility", "agility agi"), ("speed", "speed spe spd"),
];
pub(super) const NAME: &str = "name heroname displayname 名字 名称 名稱 姓名 名前 なまえ 이름 hero";
/// What may stand before or after any of those, as in `stats.maxHp`.
const FILLERS: &str =
    "stats attributes base maximum max 基础 基礎 基本 初始 初期 最大 기본 최대 上限 值 値";

/// How early among `words` a heading is. `HP+` and `HP regen` are not `HP`.
pub(super) fn rank(heading: &str, words: &str) -> Option<usize> {
    let parts = Parts::of(&heading.nfkc().collect::<String>());
    let whole = parts.words.concat();
    let core = FILLERS
        .split(' ')
        .fold(&*whole, |it, filler| it.trim_start_matches(filler).trim_end_matches(filler));
    words.split(' ').position(|word| word == core).filter(|_| !parts.adds && !parts.scales)
}

/// A sheet's header is told by the usual headings, and by those that the user gave.
impl Wanted for Chosen<'_> {
    fn subject(&self) -> &str {
        "heroes"
    }

    fn score(&self, row: &Row) -> usize {
        let parts = PARTS.iter().zip(*self).filter(|(part, chosen)| has(row, part.1, *chosen));
        // `HP` among numbers heads a row, in a sheet that runs across.
        (parts.count() + usize::from(has(row, NAME, None)))
            .saturating_sub((row.wordiness() < 1).into())
    }

    fn suffices(&self, row: &Row) -> bool {
        row.wordiness() > 1 && has(row, PARTS[0].1, self[0])
    }

    fn help(&self) -> String {
        "a sheet needs a row of headings, with heroes under it".into()
    }
}

fn has(row: &Row, words: &str, chosen: Option<&str>) -> bool {
    chosen.map(Heading::new).is_some_and(|it| !it.is_place() && !it.find(row).is_empty())
        || row.distinct().any(|cell| rank(&cell.text, words).is_some())
}

/// Each part's column, as a place among the survey's.
pub(super) struct Cast {
    pub parts: Vec<(&'static str, Option<usize>)>,
    pub health: usize,
    pub is_built_in: bool,
}

impl Cast {
    /// A heading alone decides, so that an odd cell brings an error and not another column.
    pub fn of(survey: &Survey, chosen: Chosen) -> Result<Self, Problem> {
        let columns = &survey.columns;
        let best = |words, taken: &[Option<usize>]| {
            let all = columns.iter().enumerate();
            let free = all.filter(|(place, it)| it.is_numeric() && !taken.contains(&Some(*place)));
            let ranked =
                free.filter_map(|(at, it)| Some((rank(&it.text, words)?, it.text.len(), at)));
            ranked.min().map(|(.., place)| place)
        };
        let given = |(it, part): (Option<_>, Part)| {
            it.map_or(Ok(None), |it| chosen::find(survey, it, part.0))
        };
        let mut places = chosen.into_iter().zip(PARTS).map(given).collect::<Result<Vec<_>, _>>()?;
        for part in (0..PARTS.len()).filter(|&part| chosen[part].is_none()) {
            places[part] = best(PARTS[part].1, &places);
        }
        let health = places[0].ok_or_else(|| chosen::no_health(survey))?;
        for (place, part) in places.iter().zip(PARTS) {
            place.map_or(Ok(()), |place| chosen::check_numbers(&columns[place], part.0))?;
        }
        let (second, four) =
            (SECOND.map(|it| best(it.1, &places)), BUILT_IN.map(|it| best(it.1, &[])));
        let numbers = |place: &Option<usize>| columns[(*place)?].numbers();
        let is_score =
            |it: &Numbers| it.decimals == 0 && it.least >= 0.0 && it.most <= MAX_SCORE.into();
        let is_built_in = four.iter().all(|it| numbers(it).is_some_and(is_score))
            && (four[1], chosen) == (Some(health), [None; 4]);
        if chosen[1].is_none() && second.iter().chain(&places[1..3]).all(|it| numbers(it).is_some())
        {
            places.extend(second);
        }
        let parts = match is_built_in {
            true => BUILT_IN.iter().map(|part| part.0).zip(four).collect(),
            false => PARTS.iter().chain(&SECOND).map(|part| part.0).zip(places).collect(),
        };
        Ok(Self { parts, health, is_built_in })
    }

    pub fn place_of(&self, part: &str) -> Option<usize> {
        self.parts.iter().find(|it| it.0 == part)?.1
    }

    pub fn part_of(&self, place: usize) -> Option<&'static str> {
        self.parts.iter().find(|it| it.1 == Some(place)).map(|it| it.0)
    }
}
