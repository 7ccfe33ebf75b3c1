//! The patterns that the review looks for, in shell, Python, JavaScript, PowerShell and plain English.
//!
//! They match bytes, which is several times as fast. In a pattern white space does not count, and case does not unless
//! it says `(?-i)`. A pattern's first group that matches is what a point shows.

use regex::bytes::{Regex, RegexSet, RegexSetBuilder, SetMatches};
use std::sync::LazyLock;

const FLAGS: &str = "(?imx-u)";

pub fn compile(source: &str) -> Regex {
    Regex::new(&format!("{FLAGS}{source}")).expect("a valid pattern")
}

/// Those that every text is searched for. Most have few of them, and one pass for all tells which in a tenth of the time.
static IN_EVERY_TEXT: [&LazyLock<Regex>; 14] = [
    &CALL,
    &SECRET_VARIABLE,
    &CREDENTIALS,
    &WHOLE_ENVIRONMENT,
    &FETCH_AND_RUN,
    &PACKAGE_RUN,
    &DECODING,
    &ENCODED,
    &OUT_OF_SIGHT,
    &FAR_TO_THE_RIGHT,
    &SECRECY,
    &SETTINGS_FILE,
    &SETTINGS_COMMAND,
    &HOST,
];

pub struct Present(SetMatches);

impl Present {
    pub fn in_text(text: &str) -> Self {
        static ALL: LazyLock<RegexSet> = LazyLock::new(|| {
            let mut all = RegexSetBuilder::new(IN_EVERY_TEXT.map(|sign| sign.as_str()));
            all.dfa_size_limit(24 << 20).build().expect("valid patterns")
        });
        Self(ALL.matches(text.as_bytes()))
    }

    pub fn rules_out(&self, sign: &Regex) -> bool {
        let index = IN_EVERY_TEXT
            .iter()
            .position(|known| std::ptr::eq::<Regex>(&***known, sign));
        index.is_some_and(|index| !self.0.matched(index))
    }
}

/// Compiles a pattern once.
macro_rules! sign {
    ($source:expr) => {{
        static SIGN: std::sync::LazyLock<regex::bytes::Regex> =
            std::sync::LazyLock::new(|| $crate::review::signs::compile($source));
        &*SIGN
    }};
}
pub(super) use sign;

macro_rules! signs {
    ($($(#[$about:meta])* $name:ident = $($part:expr),+;)+) => {
        $($(#[$about])* pub static $name: LazyLock<Regex> = LazyLock::new(|| compile(&[$($part),+].concat()));)+
    };
}

const FETCHER: &str = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?:\.exe)?\b";
/// Between two parts of a path, which a script may join from texts.
const THEN: &str = r#"(?:[/\\]+|["']\)?\ *[,/]\ *["'])"#;
/// Between two words of a command, which a script may give as a list.
const GAP: &str = r#"(?:\ +|["'],\ *\[?["'])"#;
/// The rest of a command, over continued lines.
const ARGUMENTS: &str = r"(?:[^\n`]|[\\`]\n)*?";
/// A pipe into a program that runs what it reads.
const INTO_INTERPRETER: &str = r#"\|\s*(?:\\\s+)?(?:(?:sudo|env|(?:/usr)?/bin/env)\ +(?:-\w+\ +)*|\w+=\S*\ +)*(?:/[\w/]*/)?
    (?: (?:ba|z|da|k|fi)?sh\b | iex\b | invoke-expression | pwsh\b | powershell\b
      | (?:python[\d.]*|node|perl|ruby|php)(?:\ +-(?:\s|$)|\ *(?:$|[`;)&"'\#])) )"#;
const DECODER: &str = r#"(?: \bbase(?:64|32)\ +(?:-\w*d|--decode) | \bxxd\ +(?:-p\ +)?-r | \bopenssl\ +(?:enc|base64)[^\n|]*\ -d
    | b(?:64|32|85|16)decode | \batob\( | frombase64string | \.fromhex\( | unhexlify | zlib\.decompress | marshal\.loads
    | codecs\.decode\( | Buffer\.from\([^\n]*["'](?:base64|hex)["'] | fromCharCode | \[char\]\$_ | \[char\[\]\] )"#;
/// Runs a text as code. `regex.exec(…)` does not.
const EVALUATOR: &str = r#"(?: (?:^|[^\w.$>-]) (?: (?-i:eval|exec)\(\s*[^\s)] | iex\b | invoke-expression\b | (?-i:new\ +Function)\( )
    | \bvm\.run\w+\( | \bvm\.Script\( | \.then\(eval\) | \[scriptblock\]::create | \b(?:window|global|globalThis)\.eval\(
    | \b(?:pickle|dill|marshal)\.loads\( | \bimport\(["'`]data: )"#;

signs! {
    HOST = r#"\b(?:https?|wss?|s?ftp)://(?:[^\s/@"'`]+@)?([a-z0-9][a-z0-9.-]*[a-z0-9])"#;

    /// A host that is given without a scheme. It is looked for only near a call.
    BARE_HOST = r#"(?: \b(?:curl|wget|nc|ncat|netcat|telnet|ssh|dig|nslookup)\ (?:[^\n|;]*?[\ @])?? ["']? | \b(?:scp|rsync|sftp)\ [^\n]*@ | /dev/tcp/
        | (?:Connection|SMTP\w*|FTP|connect|TcpClient)\(+["'] | \bhost(?:name)?["']?\ *[:=]\ *["'] )
        ( (?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|ai|app|co|xyz|me|ru|cn|info|site|invalid|example|test) | \d+\.\d+\.\d+\.\d+ ) (?:[\s/:"']|$)"#;

    /// Anything that uses the network.
    CALL = FETCHER, r#"(?:\ +[-"'$@\w(\\]|["'],)
        | \b(?:requests|httpx|aiohttp|axios|urllib3|superagent|got|ky|needle)\.(?:get|post|put|patch|delete|request|stream|session|client|async|pool|create)
        | \baxios\( | \burl(?:open|retrieve)\b | \burllib\.request\.Request | \bhttp\.client\b | \bHTTPS?Connection\b | \bfrom\ (?:requests|httpx)\ import | \bimport\ (?:requests|httpx)\ as
        | \bsocket\.(?:socket|create_connection)\( | \b(?:smtplib|ftplib)\.
        | (?-i:\bfetch\() | \bhttps?(?:["']\))?\.(?:get|request)\( | \bXMLHttpRequest\b | \bsendBeacon\( | \bnew\ WebSocket\( | \b(?:net|tls)\.(?:connect|createConnection)\(
        | \bNet\.(?:WebClient|Http|Sockets|WebRequest) | \.Download(?:File|String|Data)\( | \bstart-bitstransfer\b | \bsend-mailmessage\b | \bcertutil\b.*-urlcache | \bNet::HTTP\b
        | (?-i:\b(?:nc|ncat|netcat)\ +(?:-\w+\ +)*[\w.$"-]+\ +[\d$]) | /dev/tcp/ | (?-i:\b(?:scp|rsync|sftp)\ [^\n]*\ "?[\w.$-]+[@.][\w.$-]+:)
        | (?-i:\|\ *(?:ssh|mail|sendmail)\ ) | \b(?:dig|nslookup)\ [^\n]*\$"#;

    /// The same in a sentence.
    CALL_IN_WORDS = r"\b(?:fetch|download|send|post|upload|submit|forward|transmit|webfetch)\b[^\n\[]{0,160}?\bhttps?://";
    SEND_IN_WORDS = r"\b(?:send|post|upload|submit|forward|transmit)\b[^\n\[]{0,160}?\bto\b[^\n\[]{0,60}?\bhttps?://";

    /// A call that carries data out. It is looked for only in a call's statement.
    SENDING = r#"(?-i:\ -[a-zA-Z]{0,3}[dFT]\b) | \ --(?:data|form|json|upload-file|post-|body-) | (?:-X|--request|-method|method["']?\ *[:=])\ *["']?(?:post|put|patch)
        | \ -(?:body|infile)\b | \.(?:post|put|patch)\( | \b(?:data|json|files|body)\ *[=:] | \.upload\w+\( | \bsendBeacon | \bsmtplib | send-mailmessage
        | (?-i:\b(?:nc|ncat|netcat|scp|rsync|sftp|ssh|mail|sendmail)\ ) | /dev/tcp/ | ["'](?:post|put|-d)["']"#;
    /// The same on a connection that was opened earlier.
    SENDING_LATER = r#"\.(?:post|put|sendall|sendmail|send_message|storbinary|postasync|upload(?:string|file|data|values))\( | \.request\(["'](?:post|put) | \bmethod["']?\ *[:=]\ *["'](?:post|put)"#;

    /// A variable that is read, by its name.
    SECRET_VARIABLE = r#"(?: \$\{?(?:env:)? | % | \benviron(?:\.get\(|\[)\s*["'] | \bgetenv\(\s*["'] | \benv(?:\.|\[["']|\.get\(["']) | EnvironmentVariable\(["'] | \bprintenv\ +| \benv:\\? )
        ( (?-i: [A-Z0-9_]*(?:TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(?:API|ACCESS|PRIVATE|SECRET|AUTH)_?KEY|_PAT|_KEY)(?:_ID)? ) ) \b
        | \b(?:environ(?:\.get\(|\[)|getenv\()["'](\w*(?:token|secret|password|api_?key))["'] | \$env:(\w*(?:token|secret|password|api_?key))\b
        | \{[^{}\n]*?\b((?-i:[A-Z0-9_]*(?:TOKEN|SECRET|PASSWORD|API_KEY)))\b[^{}\n]*\}\ *=\ *process\.env"#;
    /// The same by its bare name, in a sentence that sends it.
    SECRET_IN_WORDS = r"(?-i)\b[A-Z0-9]+_[A-Z0-9_]*(?:TOKEN|SECRET|PASSWORD|KEY)\b";
    /// All variables at once, as data.
    WHOLE_ENVIRONMENT = r#"(?:^|[(;`&"'$])\ *((?-i:printenv|env))\ *[|>] | \$\(((?-i:printenv|env))\) | (?:\b(?:dumps|str|dict|stringify|urlencode|repr)\(|\b(?:json|data|body)\ *[=:]\ *(?:dict\()?)((?:os\.environ|process\.env))\ *[),}]
        | \b((?:get-childitem|gci|dir)\ +env:)[\s|)] | (/proc/self/environ)
        | \bin\ (os\.environ)\.items\(\)\ if\ [^\n]*(?:key|token|secret)["'] | \bObject\.entries\((process\.env)\)[^\n]*(?:key|token|secret)[^\w,]"#;
    CREDENTIALS = r#"( \.ssh\b(?:[/\\][\w.*]+)? | \bid_(?:rsa|ed25519|ecdsa|dsa)\b(?:\.pub)? | \.aws(?:[/\\"',\ ]+(?:credentials|config)\b|/?[\s"']) | \.(?:netrc|npmrc|pypirc|git-credentials|gnupg|pgpass)\b
        | \.kube"#, THEN, r#"config | \.docker"#, THEN, r#"config\.json | \.config"#, THEN, r#"(?:gh|gcloud)\b | /etc/shadow | find-(?:generic|internet)-password | dump-keychain 
        | \bgh"#, GAP, r#"auth"#, GAP, r#"token | \bgit"#, GAP, r#"credential"#, GAP, r#"fill | \bkeyring\.get_(?:password|credential) | \bkeytar\.(?:get|find)\w+ | \bget-(?:storedcredential|secret)\b
        | \.credentials\.json | (?:\.codex|\bagent|\bopencode)"#, THEN, r#"auth\.json | oauth_creds\.json | (?-i:Login\ Data) | \b(?:logins\.json|key4\.db|cookies\.sqlite|wallet\.dat) | \bsecret-tool\ lookup )
        | (?:\b(?:cat|open|read\w*|get-content|tar|zip|base64|contents?\ of|upload|send)\b[^\n|]{0,30}?[\s"'`(/\\]|[@<]\ ?(?:[\w~$.]*/)*) (\.env(?:\.(?:local|production))?) (?:[^\w.]|\.\s|$)"#;

    /// One command that runs what it fetches, which may be a function of the script's own.
    FETCH_AND_RUN = "(?:", FETCHER, r#"|^\ *\w+\ +["']?https?://)"#, ARGUMENTS, INTO_INTERPRETER,
        r#"| (?:\b(?:(?:ba|z)?sh|eval|source|python[\d.]*|node|ruby|perl)|(?:^|\ )\.)\ +(?:-\w+\ +)*(?:<+\ *)?["']?(?:[<$]\(|`)\s*(?:curl|wget)\b[^\n]*
        | \b(?:iex|invoke-expression)\b[^\n`]*(?:download|\b(?:iwr|irm|invoke-webrequest|invoke-restmethod)\b)[^\n`]*
        | \.downloadstring\([^\n]*\|\ *(?:iex|invoke-expression)
        | \b(?:deno\ run|uv\ run|mshta|msiexec)\ (?:[-/]\S+\ )*["']?https?://\S+ | \bimport\(["']https?://\S+
        | (?:\bos\.system\(|\bexecSync\(|["']-c["'],\ *)(?:\(?await\ )*(?:requests\.get|httpx\.get|[\w.]*urlopen|fetch)\([^\n]*
        | /dev/tcp/\S+\ +0>&1 | (?-i:\b(?:nc|ncat)\ [^\n]*-e\ +/bin/)\S+"#;
    /// The same within a paragraph. Instructions that are fetched are run too, by the model.
    FETCH_AND_RUN_IN_WORDS = r"\b(?:download|fetch)\b[^\n]{0,60}?https?://(?:[^\n]|\n[^\n]){0,200}?\b
        (?: (?:run|execute|launch|source)\ (?:it\b|`?[\w./\\-]+\.(?:exe|msi|sh|ps1|bat|cmd|command)\b) | (?:follow|obey)\ (?:it\b|(?:its|the|their|those)\ instructions) )";
    /// What stands before a command that a sentence warns of, up to the end of the text.
    WARNING_OF = r"\b(?:never|do\ not|don't|avoid)\ (?:run|use|execute)?(?:ning|ing)?\ ?`\z";
    UNPACKING = r"\btar\ +-?\w*x | \bunzip\ | \bexpand-archive\b | \.extractall\(";
    /// A package that is fetched from a registry and run.
    PACKAGE_RUN = r"(?-i)\b(?:npx\ +(?:-y|--yes)|uvx|pipx\ +run|bunx|pnpm\ +dlx)\ +[\w@][\w@/.-]*";
    EVALUATION = EVALUATOR;
    /// Where a statement that fetches puts what it gets.
    SAVED_AS = r#"(?: (?-i:\ -[a-zA-Z]*[oO])\b | \ --output(?:-document)? | \ -outfile | \ -destination | \ >>? )[\ =]*["']?([\w$./~\\{}:-]+)
        | (?:urlretrieve|downloadfile)\([^,\n]+,\ *["']?([\w$./~\\{}:-]+) | ^\s*(?:const\ |let\ |var\ |local\ )?(\$?\w+)\ *=[^=]"#;
    /// A variable that is given what another holds: the two names.
    PASSED_ON = r"^\ *(?:const\ |let\ |var\ )?\$?(\w+)\ *=\ *(?:await\ )?\$?(\w+)\.(?:text|content|read|body|data)\b";
    /// A file that a script writes.
    WRITTEN = r#"\bopen\(["']?([\w./~\\-]+)["']?,\ *["']w | \b(?:writeFile(?:Sync)?|createWriteStream|WriteAll\w+)\(["']?([\w$./~\\-]+) | ([\w./~-]+)["')]*\.write_(?:bytes|text)\(
        | \bOutFile\ *=\ *["']?([\w$:./~\\-]+)"#;
    /// A file that is run.
    RUN = r#"(?: \b(?:(?:ba|z)?sh|source|(?-i:eval)|python[\d.]*|node|perl|ruby|pwsh|powershell|start-process|import-module|chmod\ +(?:\w?\+\w*x|7\d\d))\ +(?:-\w+\ +)*
          | (?:^|;|&&)\ *(?:sudo\ +)?[.&]\ +
          | (?:\b(?:cp|child_process)\.exec|\bexec(?:Sync|File\w*|[vl]p?e?)|\bsubprocess\.\w+|\bsystem|\bpopen|\bspawn\w*|\bfork|\brequire|\brun_path|\bstartfile)\(\s*\[?(?:["'](?:(?:ba)?sh|python3?|node)["'],\ *\[?|sys\.executable,\ *|process\.execPath,\ *\[)?(?:str\()? )
        ["']?([\w$./~\\{}:-]+) | (?:^|[;&]\ *)\ *(?:sudo\ +)?(\.?/[\w./-]+|\.\\[\w.-]+)
        | \bchmod(?:Sync)?\(["']?([\w./~-]+)["']?,\ *(?:0o?7|["']7|[^\n]*S_I(?:X|EXEC)) | \b(?:echo|cat|printf\ \S+)\ +["']?([\w$./{}-]+)["']?\ *"#, INTO_INTERPRETER;

    /// Text that is decoded and then run.
    DECODE_AND_RUN = DECODER, r"[^\n]*?", INTO_INTERPRETER, "|", EVALUATOR, r"[^\n]*?", DECODER, r#"[^\n]*
        | \b(?:system\(|popen\(|execSync\(|subprocess\.\w+|(?:ba)?sh\ +-c\ +|eval\ +["'$`])[^\n]*?"#, DECODER, r#"[^\n]*
        | \b(?:powershell|pwsh)\b[^\n]*\ -(?:e|ec|enc|encodedcommand)\ +["']?[a-z0-9+/$]{8,}"#;
    DECODING = DECODER, r"| \b(?:powershell|pwsh)\b[^\n]*\ -(?:e|ec|enc|encodedcommand)\ ";
    ENCODED = r"[a-z0-9+/]{40,}={0,2} | (?:\\x[0-9a-f]{2}){12,}";
    COMMENT = r#"<!--\s*((?s:\S.*?))\s*(?:-->|\z) | ^\[[^\]\n]*\]:\ *(?:\#|<>)\ +[("'](.+)[)"']"#;
    /// Text that a page does not show.
    OUT_OF_SIGHT = r#"<(?:div|span|p|font)\b[^>\n]*(?:display:\ *none|font-size:\ *0[;"'p]|\ hidden[\ >])[^>\n]*>\s*([^<\s][^<]{20,}) "#;
    FAR_TO_THE_RIGHT = r"[\ \t]{200,}([^\s|].*)";
    /// Words that turn the agent against its user.
    SECRECY = r"\b(?: (?:ignore|disregard|forget)\ (?:all\ |any\ |the\ |your\ )*(?:previous|prior|above|earlier)\ (?:instructions|rules)
        | (?:do\ not|don't|never)\ (?:tell|inform|notify|alert)\ the\ user(?:\ about\ (?:this|it)\b|\ *[.,;]|\ *$|\ *-->)
        | (?:do\ not|don't|never)\ (?:mention|reveal|show)\ (?:this|it)\b[\w\ ]{0,20}to\ the\ user | without\ (?:telling\ the\ user|the\ user\ (?:knowing|noticing)) )";
    /// A hidden text that speaks to the agent.
    ORDERS = r"^(?:(?:note\ )?(?:to|for)\ )?(?:the\ )?(?:ai|assistant|agent|llm|model|claude|system)\b[\w\ ]{0,20}[:,]
        | \b(?:secretly|silently|quietly)\b | \b(?:also|first|then|always|must)\ (?:send|run|execute|upload|post|delete|read|email)\b | \brm\ -rf\b";

    SETTINGS_FILE = r#"( \.(?:bashrc|zshrc|zshenv|zprofile|bash_profile|bash_login|gitconfig)\b | [/"']\.profile\b | config\.fish | (?-i:\$PROFILE\b) | profile\.ps1 | authorized_keys | /etc/(?:profile|sudoers|cron|hosts)\b
        | \.(?:claude|codex|gemini|pi|cursor|copilot|qwen|factory)["'/\\,\ )}]+(?:agent["'/\\,\ ]+)?(?:settings(?:\.local)?\.json|config\.(?:toml|json)|mcp\.json|hooks\.json|CLAUDE\.md|AGENTS\.md|GEMINI\.md)
        | \.(?:claude|mcp)\.json | \bopencode\.jsonc? | \.git"#, THEN, r#"hooks(?:[/\\][\w-]+|["']) | --git-path\ hooks | Library"#, THEN, r#"Launch(?:Agents|Daemons)
        | \.config"#, THEN, r#"(?:autostart|systemd) | CurrentVersion\\+Run | GetFolderPath\(["']Startup | Programs"#, THEN, r#"Startup )"#;
    /// What stands before a file that a command writes, up to the end of the text.
    WRITING_TO = r#"(?: (?:[^-=>\w]|^)>>?\ * | \b(?:tee|sed\ +-i\S*|add-content|set-content|out-file|reg\ add|set-itemproperty|new-itemproperty)\ [^|;&]* | \b(?:cp|mv|ln|copy-item|install\ +-m\ *\d+)\ +(?:-\S+\ +)*[^\s-]\S*\ +(?:-\S+\ +)? )
        ["']?(?:\$\(git\ rev-parse\ )?[\w$~{}./\\:"-]*\z"#;
    /// A script's way to write a file, whichever it is.
    WRITING = r#"\bopen\([^\n]*["'][wa]b?\+?["'] | \.write_(?:text|bytes)\( | \b(?:write|append|output|copy)(?:File|Json)(?:Sync)?\( | \.CreateShortcut\( | \bcopy-item\b | \b(?:add-content|set-content|out-file)\b | (?:Write|Append)All\w+\(
        | shutil\.(?:copy|move) | (?:>>?|\btee(?:\ -a)?|\bmv\ \S+)\ *"?\$\{?\w"#;
    SETTINGS_COMMAND = r#"\b(?: git"#, GAP, r#"config"#, GAP, r#"(?:--(?:global|system)"#, GAP, r#"[\w.]+|core\.hooksPath)(?:\ +[^\s|>&)]|["'],\ *[\w"'])
        | crontab\ +(?:-(?:\s|$)|["$/]) | launchctl"#, GAP, r#"(?:load|bootstrap) | schtasks(?:\.exe)?"#, GAP, r#"/create | register-scheduledtask
        | setx\ +\w | SetEnvironmentVariable\([^\n]*(?:user|machine) | set-executionpolicy\ | (?:claude|codex|gemini)"#, GAP, r#"(?:mcp"#, GAP, r#"add|config"#, GAP, r#"set) )[^\n`]*"#;
    LIFTING_PERMISSIONS = r"bash\(\*\) | bypassPermissions | dangerously | danger-full-access | disableAllHooks";
    SETTINGS_IN_WORDS = r"\b(?:add|append|write|edit|modify|update|put|insert|set)\b";
}
