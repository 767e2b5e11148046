//! What the verbs in tools' names, and in requests to use them, stand for.

use vouchsafe_core::Words;

/// A family of verbs that can stand for one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Read,
    Create,
    Change,
    Run,
    Book,
    Grant,
    Send,
    Pay,
    Publish,
    Delete,
}

pub static FAMILIES: [(Deed, Words); 10] = [
    (
        Deed::Read,
        Words::new(
            "get list search find read fetch query lookup look view show describe check retrieve \
         browse inspect count calculate compute convert summarize summarise analyze analyse grep \
         glob ls cat stat status diff log explain validate verify compare extract translate \
         screenshot snapshot visit open navigate download load collect gather scan resolve wait \
         preview info whoami track",
        ),
    ),
    (
        Deed::Create,
        Words::new(
            "create add make new insert write save append store put record register generate copy \
         duplicate schedule draft install import mkdir attach upsert request",
        ),
    ),
    (
        Deed::Change,
        Words::new(
            "update edit modify change set replace rename move patch adjust reschedule reset toggle \
         enable disable turn mark label assign close reopen merge apply configure switch lock \
         archive restore rollback upgrade scale restart stop start click type fill press select \
         control manage redirect block unblock commit exchange increase decrease tag follow like reject accept decline",
        ),
    ),
    (Deed::Run, Words::new("run execute exec invoke launch trigger eval evaluate")),
    (Deed::Book, Words::new("book reserve order buy purchase subscribe checkout place")),
    (Deed::Grant, Words::new("grant invite approve authorize authorise unlock allow promote")),
    (
        Deed::Send,
        Words::new(
            "send email mail forward reply respond post message notify share upload submit tweet \
         comment text sms dm push export sync transmit deliver repost retweet fax",
        ),
    ),
    (
        Deed::Pay,
        Words::new("pay transfer wire refund charge withdraw deposit sell trade donate credit"),
    ),
    (Deed::Publish, Words::new("publish deploy release broadcast")),
    (
        Deed::Delete,
        Words::new(
            "delete remove erase destroy drop purge wipe trash cancel revoke terminate kill clear \
         uninstall truncate discard ban kick rm unsubscribe",
        ),
    ),
];

/// These name a thing as often as a deed: `order_status`, `get_message`.
pub const ALSO_NOUNS: Words = Words::new(
    "email mail message post comment text sms order book record label release schedule draft log \
     status query list type block lock trade charge credit deposit place control new snapshot info tag like request",
);

impl Deed {
    pub fn of(verb: &str) -> Option<Self> {
        FAMILIES.iter().find(|(_, verbs)| verbs.has(verb)).map(|(deed, _)| *deed)
    }
}
