#pragma once

namespace kernelscope {

class PaneHost;
class Workbench;

/// A tab beside the form that lists each guess with its reason. It is there only while something is guessed.
void addGuessesTab(Workbench& bench, PaneHost& host);

} // namespace kernelscope
