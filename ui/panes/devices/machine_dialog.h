#pragma once

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace kernelscope {

class Banner;
class MachineList;

/// Asks how another machine is reached, and adds it. UI thread.
class MachineDialog : public QDialog {
public:
    /// With `replaced`, it starts from that machine, which the new one replaces.
    MachineDialog(MachineList& machines, QString replaced, QWidget* parent);

    void accept() override;

private:
    enum Way { Ssh, SlurmThroughLogin, SlurmHere };

    void showRows();

    MachineList& m_machines;
    const QString m_replaced;
    QFormLayout* m_form;
    QComboBox* m_way;
    QLineEdit* m_destination;
    QLineEdit* m_options;
    QLineEdit* m_worker;
    Banner* m_fault;
};

} // namespace kernelscope
