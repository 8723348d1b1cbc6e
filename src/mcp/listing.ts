// The build replaces this module with its value, so that an MCP server which has a daemon never loads the actions.
import { describeTool, INSTRUCTIONS } from "../actions/tool.js";

export default { instructions: INSTRUCTIONS, tool: describeTool(false), readOnlyTool: describeTool(true) };
