package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.words, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.words, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.value = value
	return nil
}

func addChoice(cmd *cobra.Command, name, initial, usage string, words ...string) *string {
	c := &choice{initial, words}
	cmd.Flags().Var(c, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return &c.value
}

func addLinksFlag(cmd *cobra.Command) {
	addChoice(cmd, "links", "", "the link policy (default: the vault's setting, else strict)", "strict", "obsidian")
}

func addScopeFlag(cmd *cobra.Command, otherwise string) *string {
	return addChoice(cmd, "scope", "", "all files, or those that git tracks (default: "+otherwise+")", "workspace", "tracked")
}

func addRescanFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("rescan", false, "find outside changes by rescanning, for network drives that give no file events")
}

// flagSettings returns the settings that flags override, as JSON.
func flagSettings(cmd *cobra.Command) []byte {
	if links := cmd.Flag("links"); links != nil && links.Changed {
		return fmt.Appendf(nil, `{"links":%q}`, links.Value)
	}
	return nil
}
