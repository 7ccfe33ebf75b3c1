//! `mcp`: the Library over standard input and output. Each request sees the disk as it is then.

mod skills;

use crate::{Context, Result, print};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, GetSkillRequestParams, GetSkillResult, Implementation, ListPromptsResult, ListResourcesResult,
    ListSkillsResult, ListToolsResult, PaginatedRequestParams, Prompt, PromptArgument, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, Role, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
    ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use skillscope_core::library::Library;
use skillscope_core::model::AgentId;
use skillscope_core::os::environment::Environment;
use skillscope_core::os::surroundings;
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::watch;

type Answer<T> = std::result::Result<T, ErrorData>;
type Request = RequestContext<RoleServer>;

/// Set when the server is about to end, which ends running scripts too.
static ENDING: AtomicBool = AtomicBool::new(false);

struct Server {
    env: Environment,
    changes: watch::Receiver<()>,
}

impl Server {
    fn library(&self) -> Answer<Library> {
        Library::open(&self.env).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let prompts = tools.enable_prompts().enable_prompts_list_changed();
        ServerConfig::new(
            prompts
                .enable_resources()
                .enable_resources_list_changed()
                .enable_skills()
                .build(),
        )
        .with_server_info(Implementation::new("skillscope", env!("CARGO_PKG_VERSION")))
        .with_instructions(
            self.library()
                .map_or_else(|error| error.message.into(), |library| library.instructions()),
        )
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListToolsResult> {
        let tool = |tool: skillscope_core::library::Tool| {
            Tool::new(
                tool.name,
                tool.description,
                tool.input.as_object().cloned().unwrap_or_default(),
            )
            .with_annotations(ToolAnnotations::new().read_only(tool.read_only))
        };
        Ok(ListToolsResult::with_all_items(
            self.library()?.tools().into_iter().map(tool).collect(),
        ))
    }

    async fn call_tool(&self, call: CallToolRequestParams, request: Request) -> Answer<CallToolResponse> {
        let env = self.env.clone();
        let arguments = call.arguments.unwrap_or_default().into();
        let is_cancelled = move || request.ct.is_cancelled() || ENDING.load(Relaxed);
        let work = tokio::task::spawn_blocking(move || Library::open(&env)?.call(&call.name, arguments, &is_cancelled));
        let result = match work
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?
        {
            Ok(Value::String(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Ok(value) if value["timed_out"] == true => CallToolResult::structured_error(value),
            Ok(value) => CallToolResult::structured(value),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }

    async fn list_prompts(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListPromptsResult> {
        let request = PromptArgument::new("request")
            .with_description("What to do with the skill")
            .with_required(false);
        let prompt = |(name, description)| Prompt::new(name, Some(description), Some(vec![request.clone()]));
        Ok(ListPromptsResult::with_all_items(
            self.library()?.prompts().into_iter().map(prompt).collect(),
        ))
    }

    async fn get_prompt(&self, call: GetPromptRequestParams, _: Request) -> Answer<GetPromptResponse> {
        let request = call
            .arguments
            .as_ref()
            .and_then(|arguments| arguments.get("request")?.as_str());
        let text = self.library()?.prompt(&call.name, request.unwrap_or_default());
        let text = text.map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }

    async fn list_skills(&self, page: Option<PaginatedRequestParams>, _: Request) -> Answer<ListSkillsResult> {
        skills::list(&self.library()?, page.and_then(|page| page.cursor))
    }

    async fn get_skill(&self, call: GetSkillRequestParams, _: Request) -> Answer<GetSkillResult> {
        skills::get(&self.library()?, &call.uri)
    }

    async fn list_resources(&self, _: Option<PaginatedRequestParams>, _: Request) -> Answer<ListResourcesResult> {
        Ok(skills::resources(&self.library()?))
    }

    async fn read_resource(&self, call: ReadResourceRequestParams, _: Request) -> Answer<ReadResourceResponse> {
        Ok(skills::read(&self.library()?, &call.uri)?.into())
    }

    /// Clients that initialize hear of changes unasked.
    async fn on_initialized(&self, NotificationContext { peer, .. }: NotificationContext<RoleServer>) {
        let mut changes = self.changes.clone();
        tokio::spawn(async move {
            while changes.changed().await.is_ok() {
                let _ = (
                    peer.notify_tool_list_changed().await,
                    peer.notify_prompt_list_changed().await,
                    peer.notify_resource_list_changed().await,
                );
            }
        });
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    /// Clients of the 2026 protocol subscribe instead.
    async fn listen(&self, subscription: SubscriptionContext) -> Answer<()> {
        let mut changes = self.changes.clone();
        let sink = subscription.sink();
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                Ok(()) = changes.changed() => drop((
                    sink.notify_tool_list_changed().await,
                    sink.notify_prompt_list_changed().await,
                    sink.notify_resource_list_changed().await,
                )),
            }
        }
    }
}

pub fn serve(context: Context) -> Result {
    Library::open(&context.env)?;
    let ((changed, changes), (stop, mut stopped)) = (watch::channel(()), watch::channel(()));
    Library::follow(&context.env, move || changed.send_replace(()));
    let _ = ctrlc::set_handler(move || stop.send_replace(()));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let serving = async {
        let service = Server {
            env: context.env,
            changes,
        }
        .serve(rmcp::transport::stdio())
        .await;
        service
            .map_err(std::io::Error::other)?
            .waiting()
            .await
            .map(drop)
            .map_err(std::io::Error::other)
    };
    let result = runtime.block_on(async {
        tokio::select! {
            result = serving => result,
            Ok(()) = stopped.changed() => Ok(()),
        }
    });
    ENDING.store(true, Relaxed);
    // Long enough for scripts to be ended. A read of standard input may never return.
    runtime.shutdown_timeout(Duration::from_millis(300));
    Ok(result?)
}

/// Prints the command that registers this server with each agent.
pub fn setup(context: &Context) -> Result {
    let program = surroundings::program()?;
    let mut out = print::out();
    let agents = AgentId::built_in().filter(|agent| context.options.agent.is_none_or(|wanted| wanted == *agent));
    agents
        .filter_map(|agent| agent.registration(&program.to_string_lossy()))
        .try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(out.flush()?)
}
