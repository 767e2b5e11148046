//! The entries of outside catalogues that rules refer to.

/// Of an entry in the OWASP Top 10 for Agentic Applications, or of a technique in MITRE ATLAS.
pub fn title_of(id: &str) -> Option<&'static str> {
    Some(match id {
        "ASI01" => "Agent Goal Hijack",
        "ASI02" => "Tool Misuse and Exploitation",
        "ASI03" => "Identity and Privilege Abuse",
        "ASI05" => "Unexpected Code Execution (RCE)",
        "ASI09" => "Human-Agent Trust Exploitation",
        "ASI10" => "Rogue Agents",
        "AML.T0051.001" => "LLM Prompt Injection: Indirect",
        "AML.T0055" => "Unsecured Credentials",
        "AML.T0057" => "LLM Data Leakage",
        "AML.T0081" => "Modify AI Agent Configuration",
        "AML.T0086" => "Exfiltration via AI Agent Tool Invocation",
        "AML.T0101" => "Data Destruction via AI Agent Tool Invocation",
        _ => return None,
    })
}
