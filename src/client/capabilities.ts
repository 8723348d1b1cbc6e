import type { ClientCapabilities, ServerCapabilities, SymbolKind } from "vscode-languageserver-protocol";

/** The features that stand or fall with what a server advertises, each with its capability and its method. */
export const protocolFeatures = {
  definition: ["definitionProvider", "textDocument/definition"],
  typeDefinition: ["typeDefinitionProvider", "textDocument/typeDefinition"],
  implementation: ["implementationProvider", "textDocument/implementation"],
  references: ["referencesProvider", "textDocument/references"],
  hover: ["hoverProvider", "textDocument/hover"],
  completion: ["completionProvider", "textDocument/completion"],
  documentSymbol: ["documentSymbolProvider", "textDocument/documentSymbol"],
  documentHighlight: ["documentHighlightProvider", "textDocument/documentHighlight"],
  typeHierarchy: ["typeHierarchyProvider", "textDocument/prepareTypeHierarchy"],
  rename: ["renameProvider", "textDocument/rename"],
  formatting: ["documentFormattingProvider", "textDocument/formatting"],
  codeAction: ["codeActionProvider", "textDocument/codeAction"],
  pullDiagnostics: ["diagnosticProvider", "textDocument/diagnostic"],
} as const satisfies Record<string, [keyof ServerCapabilities, string]>;

export type ProtocolFeature = keyof typeof protocolFeatures;

const symbolKind = { valueSet: Array.from({ length: 26 }, (_, index) => (index + 1) as SymbolKind) };

export const clientCapabilities: ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    executeCommand: {},
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
  },
  textDocument: {
    synchronization: { didSave: true },
    definition: { linkSupport: true },
    typeDefinition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: {},
    documentHighlight: {},
    typeHierarchy: {},
    formatting: {},
    rename: {},
    hover: { contentFormat: ["markdown", "plaintext"] },
    completion: { completionItem: { labelDetailsSupport: true } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
    publishDiagnostics: { versionSupport: true, tagSupport: { valueSet: [1, 2] } },
    diagnostic: {},
    codeAction: {
      dataSupport: true,
      resolveSupport: { properties: ["edit"] },
      codeActionLiteralSupport: { codeActionKind: { valueSet: ["", "quickfix", "refactor", "source"] } },
    },
  },
};
