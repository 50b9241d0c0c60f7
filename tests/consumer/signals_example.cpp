#include <kernelscope/kernelscope.h>

#include <QCoreApplication>

#include <iostream>

using namespace kernelscope;

int main(int argc, char** argv) {
    QCoreApplication application(argc, argv);
    Executor executor{Runtime()};
    executor.setConcurrency(4);

    auto stream = executor.execute<int>([](Task<int>& task) { task.send(task.id()); });
    int sum = 0;
    stream.connect(
        &application, [&](int id) { sum += id; },
        [&](const std::optional<Error>& error) {
            std::cout << sum << '\n'; // 6
            QCoreApplication::exit(error ? 1 : 0);
        });
    return QCoreApplication::exec();
}
