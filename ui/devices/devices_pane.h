#pragma once

#include "core/model/device_info.h"

#include <QPointer>
#include <QWidget>

class QLabel;
class QMenu;
class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace kernelscope {

class PropertiesPage;
class Workbench;

/// Platforms and their devices, to tick, divide and look into. UI thread.
class DevicesPane : public QWidget {
public:
    explicit DevicesPane(Workbench& bench);

private:
    struct Entry {
        DeviceInfo device;
        /// With those of its platform.
        QList<Property> properties;
    };

    void rebuild();
    void addDevice(QTreeWidgetItem* parent, const PlatformInfo& platform, const DeviceInfo& device);
    void fillDivideMenu();
    void showProperties();
    void showFailures();
    PropertiesPage& raisePage();

    Workbench& m_bench;
    QTreeWidget* m_tree;
    QLabel* m_notice;
    QToolButton* m_failed;
    /// A paragraph for each driver that gave no device.
    QStringList m_failures;
    QMenu* m_divide;
    QMap<QTreeWidgetItem*, Entry> m_entries;
    QPointer<PropertiesPage> m_properties;
};

} // namespace kernelscope
