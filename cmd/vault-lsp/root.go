package main

import "github.com/spf13/cobra"

// version is set by the release build.
var version = "0.1.0"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "vault-lsp",
		Short:         "A language server and safe editing tools for Obsidian vaults",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("vault", "", "the vault's `folder` (default: found from the working directory)")
	return root
}
